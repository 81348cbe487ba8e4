// The desk of `gradkit learn`: its server runs Python and keeps the files.
const GONE =
  "gradkit learn has stopped, so nothing can be saved or checked. " +
  "Copy any code that is not saved, and start it again.";

export const savesAtOnce = false;
export const activity = () => "Working…";

export async function ask(request, given) {
  const response = await fetch(new URL(`../ask/${request}`, import.meta.url), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    referrerPolicy: "same-origin",
    body: JSON.stringify(given),
  }).catch(() => null);
  if (!response || response.status === 403) throw new Error(GONE);
  if (response.status === 413) throw new Error("That file is too large.");
  if (!response.ok) throw new Error("gradkit failed. The window where it runs says why.");
  return response.json();
}

async function orFail(request, given) {
  const answer = await ask(request, given);
  if (answer.error) throw new Error(answer.error);
  return answer;
}

export const open = (lesson) => orFail("open", { lesson });

export const save = (lesson, { head, body, version }, backup) =>
  orFail("save", { lesson, text: head + body, version, backup });
