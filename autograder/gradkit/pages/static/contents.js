// The first page: progress, and the learner's work as one file.
import { $, all, ask, complain, recall, remember } from "./desk.js";

async function showProgress() {
  show(recall("done") ?? {});
  const answer = await ask("progress");
  if (!answer) return;
  remember("done", answer.done);
  show(answer.done);
}

function show(done) {
  let [passed, count] = [0, 0];
  for (const row of all(".list li").filter((row) => row.dataset.of)) {
    const [right, of] = done[row.dataset.file] ?? [0, Number(row.dataset.of)];
    $(".done", row).textContent = right === of ? `✓ ${right} of ${of}` : `${right} of ${of}`;
    row.classList.toggle("finished", right === of);
    if ("scored" in row.dataset) [passed, count] = [passed + right, count + of];
  }
  const next = $(".list li[data-scored]:not(.finished) a");
  $("#total").textContent = passed ? `${passed} of ${count} functions have passed.` : "";
  if (passed && next) Object.assign($("#next"), { href: next.href, textContent: "Go on" });
}

function offer(name, zip) {
  const content = Uint8Array.from(atob(zip), (letter) => letter.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([content], { type: "application/zip" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

$("#download").onclick = async () => {
  const answer = await ask("download");
  if (!answer) return;
  offer("submission.zip", answer.zip);
  $("#said").textContent = answer.said;
};

$("#choose").onclick = () => $("#file").click();
$("#file").onchange = ({ target }) => {
  const [file] = target.files;
  const reader = new FileReader();
  complain(null);
  if (file.size > 10e6) return complain(new Error(`${file.name} is too large for a submission.`));
  reader.onload = async () => {
    target.value = "";
    const answer = await ask("load", { name: file.name, content: reader.result.split(",")[1] ?? "" });
    $("#said").textContent = answer?.said ?? "";
    if (answer?.zip) offer("work-before-loading.zip", answer.zip);
    showProgress();
  };
  reader.readAsDataURL(file);
};

addEventListener("pageshow", (event) => event.persisted && showProgress());
showProgress();
