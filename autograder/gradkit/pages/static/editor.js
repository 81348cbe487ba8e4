// A box for code. It starts as a plain textarea, and stays one if the editor cannot be loaded.
const library = import("./codemirror.js").catch(() => null);

export class Editor {
  constructor(textarea, { run, changed = () => {}, isFile = false }) {
    Object.assign(this, { textarea, view: null, linesAbove: 0 });
    textarea.oninput = changed;
    textarea.parentElement.addEventListener("keydown", (event) => {
      const isRun = event.key === "Enter" || (isFile && event.key === "s");
      if (!isRun || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      event.stopPropagation();
      run();
    }, true);
    library.then((loaded) => {
      this.view = loaded?.replace(textarea, changed, isFile && (() => this.linesAbove));
    });
  }

  get text() {
    return this.view?.state.doc.toString() ?? this.textarea.value;
  }

  set text(insert) {
    if (insert === this.text) return;
    if (this.view) this.view.dispatch({ changes: { from: 0, to: this.text.length, insert } });
    else this.textarea.value = insert;
  }

  // Each place has a line of the whole file, and columns that count letters from 1.
  async underline(places) {
    (await library)?.underline(this.view, places.flatMap((place) => this.range(place)));
  }

  goTo(line) {
    const [{ from } = { from: 0 }] = this.range({ line, column: 1, end_column: 1 });
    this.view?.dispatch({ selection: { anchor: from }, scrollIntoView: true });
    if (!this.view) this.textarea.setSelectionRange(from, from);
    (this.view ?? this.textarea).focus();
  }

  range({ line, column, end_column }) {
    const lines = this.text.split("\n");
    const at = line - 1 - this.linesAbove;
    if (!lines[at]) return [];
    const start = lines.slice(0, at).reduce((sum, one) => sum + one.length + 1, 0);
    const offset = (letters) => start + [...lines[at]].slice(0, letters).join("").length;
    return [{ from: offset(column - 1), to: offset(end_column) }];
  }
}
