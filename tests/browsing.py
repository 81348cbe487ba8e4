"""Real pages in a real browser, for the tests and for the benchmark."""

import contextlib
import functools
import http.server
import re
import shutil
import subprocess
import sys
import threading

from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE = 180_000  # milliseconds; Python loads slowly on a busy machine
expect.set_options(timeout=PATIENCE)

# Saves a lesson's code and checks it, by the requests that the page itself makes.
VERDICT = """async ([lesson, head, body, onlySaves]) => {
    const desk = await import("../static/desk.js");
    const stub = { head, body };
    const { version } = await desk.open(lesson, stub);
    await desk.save(lesson, { head, body, version }, false, stub);
    const began = performance.now();
    const answer = onlySaves ? null : await desk.ask("check", { lesson });
    return [answer, (performance.now() - began) / 1000];
}"""


@contextlib.contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


class PlainHost(http.server.SimpleHTTPRequestHandler):
    """It knows as few types of file as a web host may."""

    def guess_type(self, path):
        is_known = path.endswith((".html", ".js", ".css", ".svg"))
        return super().guess_type(path) if is_known else "application/octet-stream"

    def handle(self):
        with contextlib.suppress(ConnectionError):  # a page was closed
            super().handle()

    def log_message(self, *words):
        pass


@contextlib.contextmanager
def hosting(site):
    """The site's address, which is not at the top of its host."""
    handler = functools.partial(PlainHost, directory=site.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        server.shutdown()


@contextlib.contextmanager
def learning(folder, **options):
    """The address of `gradkit learn` in this folder."""
    words = [sys.executable, "-m", "gradkit", "learn", "--no-browser"]
    with subprocess.Popen(words, cwd=folder, stdout=subprocess.PIPE, text=True, **options) as run:
        try:
            yield re.search(r"(http://\S+/)index.html", run.stdout.readline())[1]
        finally:
            run.terminate()


def open_lesson(page, address, lesson):
    """Waits for the editor, and for the check that the page makes by itself."""
    page.goto(f"{address}exercises/{lesson}.html")
    expect(page.locator("#code .cm-editor")).to_be_visible()
    expect(page.locator("#results")).to_have_attribute("aria-busy", "false")


def type_at_the_end(page, code):
    page.locator("#code .cm-content").focus()
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(f"\n{code}\n")


def check(page):
    page.evaluate("document.querySelector('#results').ariaBusy = null")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#results")).to_have_attribute("aria-busy", "false")
