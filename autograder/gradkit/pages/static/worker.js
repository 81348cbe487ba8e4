// Runs the engine on Pyodide, away from the page, so that the page can end it.
import createPyodideModule from "../vendor/pyodide.asm.js";
import { loadPyodide } from "../vendor/pyodide.js";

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
