"""Take page.png: the first lesson in `gradkit learn`, with a wrong sign in the gradient."""

import re
import sys
import tempfile
from pathlib import Path

from gradkit.paths import BUNDLED, DOCS

sys.path.insert(0, str(BUNDLED / "tests"))

from browsing import chromium, learning, open_lesson

SIGN = re.compile(r"errors = w \* x \+ b - y(?=\n.*errors \* x)")
MARKER = re.compile(r" *### \w+ SOLUTION\n")


def main() -> None:
    solved = MARKER.sub("", (BUNDLED / "solutions" / "ex01_line.py").read_text("utf-8"))
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        Path(folder, "ex01_line.py").write_text(
            SIGN.sub("errors = y - (w * x + b)", solved), "utf-8"
        )
        with learning(folder) as address:
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            open_lesson(page, address, "ex01_line")
            page.click("button.gk-place")
            page.wait_for_selector("[data-name=bowl] .yours path", state="attached")
            page.evaluate("""
                document.querySelector("#code .cm-scroller").scrollBy(0, 90);
                document.querySelector("#results").scrollTo(0, 47);
                document.querySelector("[data-name=bowl]").scrollIntoView({ block: "center" })""")
            page.wait_for_timeout(300)
            page.screenshot(path=DOCS / "page.png")


if __name__ == "__main__":
    main()
