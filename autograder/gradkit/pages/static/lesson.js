// A lesson's page: its experiments, its checks and its hints.
import { $, all, ask, complain, element, recall, remember } from "./desk.js";
import { Editor } from "./editor.js";
import { editFile } from "./file.js";

const { lesson } = document.body.dataset;
const file = $("#work") && (await editFile(lesson, () => check(true)).catch(complain));

let latest = 0; // only the last check that was asked for is shown

async function check(isAskedFor) {
  const number = ++latest;
  complain(null);
  $("#results").ariaBusy = true;
  const isSaved = await file.ready();
  const checked = file.editor.text;
  const answer = isSaved && (await ask("check", { lesson }));
  if (number !== latest) return;
  $("#results").ariaBusy = false;
  if (!answer) return;
  remember("done", { ...recall("done"), [`exercises/${lesson}.py`]: answer.done });
  const verdicts = Object.values(answer.functions);
  for (const section of all(".function")) showVerdict(section, answer);
  if (file.editor.text === checked) file.editor.underline(verdicts.flatMap((one) => one.places));
  const isBegun = verdicts.some((one) => one.status !== "not_started");
  if (isAskedFor || isBegun) $("#summary").textContent = answer.summary;
  $("#notes").replaceChildren(...answer.notes.map((note) => element("p", note, "notice")));
  if (isAskedFor) ($(".gk-failed") ?? $("#summary")).scrollIntoView({ block: "nearest" });
  await draw();
}

function showVerdict(section, { functions, hints }) {
  const { name } = section.dataset;
  showHints(section, hints[name] ?? 0);
  if (!functions[name]) return;
  section.dataset.status = functions[name].status;
  $(".verdict", section).innerHTML = functions[name].html;
  for (const place of all(".gk-place", section)) {
    const button = element("button", `line ${place.dataset.line}`, "gk-place");
    button.onclick = () => file.editor.goTo(Number(place.dataset.line));
    place.replaceWith(button);
  }
}

function showHints(section, count) {
  for (const hint of all(".hints > li", section).slice(0, count)) hint.hidden = false;
  const left = all(".hints > li[hidden]", section).length;
  const button = $(".hint", section);
  if (!button || left === all(".hints > li", section).length) return;
  button.textContent = left ? `Show the next hint (${left} left)` : "There are no more hints";
  button.ariaDisabled = !left;
}

async function draw() {
  const figures = all(".gk-figure").filter((figure) => $(".gk-yours", figure).textContent);
  const answer = figures.length && (await ask("draw", { lesson }));
  for (const figure of answer ? figures : []) {
    const detail = answer.figures[figure.dataset.name];
    if (detail) figure.dispatchEvent(new CustomEvent("yours", { detail }));
  }
}

for (const section of all(".function:has(.hint)")) {
  $(".hint", section).onclick = () => {
    const count = all(".hints > li:not([hidden])", section).length + 1;
    showHints(section, count);
    ask("hint", { name: section.dataset.name, count });
  };
}

all(".experiment").forEach((box, number) => {
  const editor = new Editor($("textarea", box), { run });
  const original = editor.text;
  $(".under button", box).onclick = run;

  async function run() {
    complain(null);
    if (file && !(await file.ready())) return;
    $(".got", box).replaceChildren(element("span", "Running…", "quiet"));
    const { prints = "", problem = "" } = (await ask("experiment", { lesson, number, code: editor.text })) ?? {};
    const wanted = $(".wanted", box);
    const isSame = !problem && prints === $("pre", wanted ?? box)?.textContent;
    const label = isSame ? "It printed, as it should:" : prints ? "It printed:" : "It printed nothing.";
    $(".got", box).replaceChildren(
      problem && !prints ? "" : element("span", label, "quiet"),
      prints && element("pre", prints),
      problem && element("p", problem, "notice"),
    );
    if (wanted) wanted.hidden = isSame || editor.text !== original;
  }
});

if (file) {
  $("#check").onclick = () => check(true);
  check(false);
} else if ($(".experiment, .gk-figure")) {
  ask("draw", { lesson }).then(draw);
}
