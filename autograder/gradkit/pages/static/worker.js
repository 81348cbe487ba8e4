// Runs the engine on Pyodide, away from the page, so that the page can end it.
import createPyodideModule from "../vendor/pyodide.asm.js";
import { loadPyodide } from "../vendor/pyodide.js";

const [TICK, SIGALRM] = [50, 14];
const START = `
import sys
sys.path += ["/course/autograder", "/course/libraries"]
from gradkit.pages.in_browser import Browser
Browser().answer`;

const at = (path) => new URL(`../${path}`, import.meta.url).href;

async function bytes(path) {
  const response = await fetch(at(path), { cache: "no-cache" });
  if (!response.ok) throw new Error(`${path} is missing from the site`);
  return response.arrayBuffer();
}

// Not every web host gives a .wasm file the type that streaming insists on.
WebAssembly.instantiateStreaming = async (response, imports) =>
  WebAssembly.instantiate(await (await response).arrayBuffer(), imports);

// Python reads this often, to see whether a signal has come. It serves as the engine's timer.
let nextTick = 0;
const timer = {
  get 0() {
    if (performance.now() < nextTick) return 0;
    nextTick = performance.now() + TICK;
    return SIGALRM;
  },
  set 0(cleared) {},
};

const lastLine = (error) => String(error).trim().split("\n").at(-1);

try {
  const [pyodide, numpy, course] = await Promise.all([
    loadPyodide({ indexURL: at("vendor/"), createPyodideModule, env: { PYTHONHASHSEED: "0" } }),
    bytes("vendor/numpy.zip"),
    bytes("course.zip"),
  ]);
  pyodide.unpackArchive(numpy, "zip", { extractDir: "/lib/python3.14/site-packages" });
  pyodide.unpackArchive(course, "zip", { extractDir: "/course" });
  const answer = pyodide.runPython(START);
  pyodide.setInterruptBuffer(timer);
  onmessage = ({ data }) => {
    try {
      postMessage(answer(data));
    } catch (error) {
      console.error(error);
      postMessage({ failed: `Python stopped: ${lastLine(error)}. Your work is saved.` });
    }
  };
  postMessage("ready");
} catch (error) {
  console.error(error);
  postMessage({ failed: `Python could not be loaded: ${lastLine(error)}` });
}
