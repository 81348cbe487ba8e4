// How a page asks Python for something, and how it shows that it is waiting or that it failed.
const desk = await import(`./${document.body.dataset.desk}.js`);
const SLOW = 400; // milliseconds
const STUCK = 6000;

export const $ = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const { open, save, savesAtOnce } = desk;

export function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

export function complain(error) {
  $("#problem").textContent = error?.message ?? "";
  $("#problem").hidden = !error;
}

// Small things that are only nice to have again, so a browser may refuse to keep them.
const keyOf = (name) => `gradkit-page ${new URL("..", import.meta.url).pathname} ${name}`;

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(keyOf(name)));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(keyOf(name), JSON.stringify(value));
  } catch {}
}

let waiting = 0;

// Resolves to null if the request failed, after saying why.
export async function ask(request, given = {}) {
  const [words, stop] = $("#busy").children;
  const timers = [
    setTimeout(() => (words.textContent = desk.activity()), SLOW),
    setTimeout(() => (stop.hidden = !desk.stop), STUCK),
  ];
  waiting += 1;
  try {
    const answer = await desk.ask(request, given);
    if (answer.error) throw new Error(answer.error);
    return answer;
  } catch (error) {
    complain(error);
    return null;
  } finally {
    timers.forEach(clearTimeout);
    waiting -= 1;
    if (!waiting) [words.textContent, stop.hidden] = ["", true];
  }
}

$("#busy button").onclick = () => desk.stop();
