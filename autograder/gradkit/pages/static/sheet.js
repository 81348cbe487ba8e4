// A sheet's page. Each number is saved and checked when the learner leaves its box.
import { $, all, ask, complain } from "./desk.js";

const { sheet: name } = document.body.dataset;
const form = $("#form");
const MOVED = "This number was changed somewhere else, so the box now shows that one.";
let entering = Promise.resolve();

function show({ tally, marks }) {
  $("#tally").textContent = tally;
  all(".step").forEach((step, at) => {
    const { status, off, said } = marks[at];
    step.dataset.status = status;
    if ($(".said", step).textContent !== said) $(".said", step).textContent = said;
    all("input", step).forEach((input, entry) => (input.ariaInvalid = off.includes(entry)));
  });
}

async function enter(input) {
  const step = Number(input.closest(".step").dataset.step);
  const { entry, was } = input.dataset;
  const typed = input.value;
  const answer = await ask("enter", { name, step, entry: Number(entry), answer: typed, was });
  if (!answer) return;
  input.dataset.was = answer.holds;
  input.defaultValue = typed;
  if (!answer.saved) input.value = input.defaultValue = answer.holds;
  complain(answer.saved ? null : new Error(MOVED));
  show(answer);
}

form.addEventListener("change", ({ target }) => (entering = entering.then(() => enter(target))));
form.addEventListener("keydown", ({ key, target }) => {
  const inputs = all("input", form);
  if (key === "Enter") inputs[inputs.indexOf(target) + 1]?.focus();
});
addEventListener("beforeunload", (event) => {
  if (all("input", form).some((input) => input.value !== input.defaultValue)) event.preventDefault();
});

const opened = await ask("sheet", { name });
if (opened) {
  form.innerHTML = opened.form;
  form.disabled = false;
  show(opened);
}
