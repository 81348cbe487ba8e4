// The desk of a static site: a worker runs Python, and localStorage keeps the files.
const PREFIX = `gradkit ${new URL("..", import.meta.url).pathname} `;
const PATIENCE = 60_000; // milliseconds, for code that Python itself cannot stop
const STOPPED =
  "Your code was stopped, because it did not finish. Look for a loop that never ends. " +
  "Your work is saved.";
const NOT_KEPT =
  "This browser would not keep your work: its storage is full or switched off. " +
  "Copy your code to a safe place.";

let python = null; // the worker, once it has been asked for
let isReady = false;
let queue = Promise.resolve();
let fail = () => {};

export const savesAtOnce = true;
export const activity = () => (isReady ? "Working…" : "Loading Python…");

function stored(path) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + path));
  } catch {
    return null;
  }
}

function keep(path, { head, body }) {
  try {
    localStorage.setItem(PREFIX + path, JSON.stringify({ head, body }));
  } catch {
    throw new Error(NOT_KEPT);
  }
}

function storedFiles() {
  const paths = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  const files = paths.map((key) => [key.slice(PREFIX.length), stored(key.slice(PREFIX.length))]);
  return Object.fromEntries(files.map(([path, file]) => [path, file.head + file.body]));
}

export function open(lesson, stub) {
  const { head, body } = stored(`exercises/${lesson}.py`) ?? stub;
  return { head, body, version: body };
}

export function save(lesson, file, backup, stub) {
  const now = open(lesson, stub);
  if (now.version !== file.version) return { saved: false, ...now };
  keep(`exercises/${lesson}.py`, file);
  return { saved: true, ...file, version: file.body };
}

// The worker's next message. A worker that fails is ended, and the next request starts another.
function reply(patience) {
  let timer;
  return new Promise((resolve, reject) => {
    fail = (why) => {
      python?.terminate();
      [python, isReady] = [null, false];
      reject(new Error(why));
    };
    python.onmessage = ({ data }) => (data.failed ? fail(data.failed) : resolve(data));
    python.onerror = () => fail("Python could not be loaded. Check your network, and try again.");
    if (patience) timer = setTimeout(stop, patience);
  }).finally(() => clearTimeout(timer));
}

export function stop() {
  fail(isReady ? STOPPED : "Python was stopped while it was loading.");
}

async function send(request, given) {
  if (!python) {
    python = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    await reply();
    isReady = true;
  }
  python.postMessage(JSON.stringify([request, given, storedFiles()]));
  const [answer, changed] = JSON.parse(await reply(PATIENCE));
  for (const [path, file] of Object.entries(changed)) keep(path, file);
  return answer;
}

export function ask(request, given) {
  const answer = queue.then(() => send(request, given));
  queue = answer.catch(() => {});
  return answer;
}
