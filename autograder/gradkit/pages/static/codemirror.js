// CodeMirror, set up for Python.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "../vendor/codemirror-commands.js";
import { python } from "../vendor/codemirror-lang-python.js";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "../vendor/codemirror-language.js";
import { StateEffect, StateField } from "../vendor/codemirror-state.js";
import { Decoration, EditorView, keymap, lineNumbers } from "../vendor/codemirror-view.js";
import { classHighlighter } from "../vendor/lezer-highlight.js";

const FAULT = Decoration.mark({ class: "fault" });
const setFaults = StateEffect.define();
const faults = StateField.define({
  create: () => Decoration.none,
  update: (marks, change) =>
    change.effects.find((effect) => effect.is(setFaults))?.value ?? marks.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

// Only a file has `linesAbove`, line numbers, and a Tab key that indents.
export function replace(textarea, changed, linesAbove) {
  const forAFile = [
    lineNumbers({ formatNumber: (line) => String(line + linesAbove()) }),
    keymap.of([indentWithTab]),
  ];
  const view = new EditorView({
    doc: textarea.value,
    selection: { anchor: textarea.selectionStart },
    extensions: [
      [python(), syntaxHighlighting(classHighlighter), bracketMatching(), faults],
      [history(), indentUnit.of("    "), indentOnInput(), EditorView.lineWrapping],
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": textarea.getAttribute("aria-label") }),
      EditorView.updateListener.of((update) => update.docChanged && changed()),
      linesAbove ? forAFile : [],
    ],
  });
  const hadFocus = document.activeElement === textarea;
  textarea.replaceWith(view.dom);
  if (hadFocus) view.focus();
  return view;
}

export function underline(view, ranges) {
  const marks = ranges.filter(({ from, to }) => from < to).map(({ from, to }) => FAULT.range(from, to));
  view.dispatch({ effects: setFaults.of(Decoration.set(marks, true)) });
}
