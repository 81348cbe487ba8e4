// The lesson's file in the editor. It is saved as you type, and never over a newer change.
import { $, complain, open, recall, remember, save, savesAtOnce } from "./desk.js";
import { Editor } from "./editor.js";

const PAUSE = 300; // milliseconds

export async function editFile(lesson, check) {
  const stub = JSON.parse($("#stub").textContent);
  let file = await open(lesson, stub); // as it was last read or saved
  let newer = null; // a change from elsewhere that the learner has not yet decided on
  let saving = Promise.resolve();
  let timer;

  const textarea = Object.assign($("#code textarea"), { value: file.body, readOnly: false });
  const editor = new Editor(textarea, { run: check, changed, isFile: true });
  const isSaved = () => editor.text === file.body;

  function show(opened) {
    [file, newer] = [opened, null];
    editor.linesAbove = file.head.split("\n").length - 1;
    editor.text = file.body;
    report();
  }

  function report() {
    $("#conflict").hidden = !newer;
    $("#undo").hidden = recall(`earlier ${lesson}`) === null;
    $("#saved").textContent = isSaved() ? "saved" : "not saved";
  }

  async function write(backup) {
    if (isSaved() || newer) return;
    const mine = { ...file, body: editor.text };
    const now = await save(lesson, mine, backup, stub);
    if (now.saved) file = { ...mine, version: now.version };
    else newer = now;
  }

  // Whether the file now holds what the editor shows.
  async function saved(backup = false) {
    saving = saving.then(() => write(backup)).catch(complain);
    await saving;
    report();
    return isSaved() && !newer;
  }

  function changed() {
    clearTimeout(timer);
    if (savesAtOnce) saved();
    else timer = setTimeout(saved, PAUSE);
    report();
  }

  // What is taken out can be brought back, even after a reload.
  async function swapFor(text) {
    if (!(await saved())) return;
    remember(`earlier ${lesson}`, editor.text === stub.body ? null : editor.text);
    editor.text = text;
    if (await saved(true)) check();
  }

  function readAgain() {
    saving = saving.then(async () => {
      const now = await open(lesson, stub);
      if (now.version !== file.version && isSaved()) show(now);
    }).catch(complain);
    return saving;
  }

  $("#theirs").onclick = () => show(newer);
  $("#mine").onclick = () => {
    [file, newer] = [newer, null];
    saved(true);
  };
  $("#reset").onclick = () => {
    const question = "Take all your code out of this file? You can bring it back.";
    if (editor.text !== stub.body && confirm(question)) swapFor(stub.body);
  };
  $("#undo").onclick = () => swapFor(recall(`earlier ${lesson}`));
  addEventListener("focus", readAgain);
  addEventListener("storage", readAgain);
  addEventListener("beforeunload", (event) => isSaved() || (saved(), event.preventDefault()));
  $("#code").addEventListener("focusout", () => saved());

  show(file);
  return { editor, ready: () => readAgain().then(() => saved()) };
}
