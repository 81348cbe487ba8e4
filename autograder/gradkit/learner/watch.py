"""Recheck on every save, and show one problem at a time."""

import contextlib
import sys
import threading
import time
from pathlib import Path

import click
import watchfiles

from gradkit.errors import UnusableInput
from gradkit.handcalc.folder import read_sheet
from gradkit.learner import screen
from gradkit.learner.hint import next_hint
from gradkit.learner.home import sheets_folder
from gradkit.learner.progress import Progress
from gradkit.learner.sheets import describe
from gradkit.learner.state import remember
from gradkit.load.work import read_folder

QUIET_MS = 10  # an editor's save is several writes, which should be checked as one
LOOK_MS = 500  # for file systems that send no events
SLOW_SECONDS = 0.4
CHECKING = "Checking…"
KEYS = "h hint   l list   q quit"


class WatchLoop:
    def __init__(self, folder: Path, progress: Progress) -> None:
        self._folder, self._progress = folder, progress
        self._has_keys = sys.stdin.isatty() and sys.stdout.isatty()
        self._stop = threading.Event()
        self._lock = threading.RLock()
        self._verdict = self._shown = ""

    def run(self) -> None:
        with contextlib.suppress(KeyboardInterrupt, EOFError):
            self._show(CHECKING)
            if self._has_keys:
                self._follow_saves_and_keys()
            else:
                self._follow_saves()

    def _follow_saves_and_keys(self) -> None:
        follower = threading.Thread(target=self._follow_saves, daemon=True)
        follower.start()
        try:
            while follower.is_alive() and (key := click.getchar().lower()) not in ("q", ""):
                with self._lock:
                    self._press(key)
        finally:
            self._stop.set()
            follower.join()

    def _follow_saves(self) -> None:
        self._recheck()
        sheets = sheets_folder(self._folder)
        for changes in watchfiles.watch(
            *filter(Path.is_dir, (self._folder, sheets)),
            step=QUIET_MS,
            stop_event=self._stop,
            rust_timeout=LOOK_MS,
            yield_on_timeout=True,
            recursive=False,
        ):
            self._recheck()
            for path in {Path(name) for _, name in changes}:
                if path.parent == sheets and path.suffix.lower() == ".txt" and path.is_file():
                    self._check_sheet(path)

    def _recheck(self) -> None:
        progress = self._progress
        try:
            work = read_folder(self._folder, progress.kit)
        except (UnusableInput, OSError) as error:  # as when a file is caught halfway through a save
            self._verdict = ""
            self._show(str(error), again=False)
            return
        if work == progress.work and self._verdict:
            return
        if self._verdict:
            self._shown = ""  # a save gets an answer even when the verdict stays the same
        slow = threading.Timer(SLOW_SECONDS, self._say_checking)
        slow.start()
        try:
            for _ in progress.update(work):
                self._verdict = screen.verdict(self._folder, progress)
                self._show(self._verdict, again=False)
        finally:
            slow.cancel()
        with self._lock, contextlib.suppress(OSError):
            remember(self._folder, work, progress.current.name if progress.current else "")

    def _say_checking(self) -> None:
        """An old verdict must not pass for that of a save which is still running."""
        with self._lock:
            if not self._shown:
                self._show(CHECKING)

    def _check_sheet(self, path: Path) -> None:
        try:
            self._show(describe(read_sheet(path, self._progress.kit)))
        except (UnusableInput, OSError) as error:
            self._show(str(error))

    def _press(self, key: str) -> None:
        if not self._verdict or self._shown == CHECKING:
            return
        if key == "h" and (task := self._progress.current):
            self._show(f"{self._verdict}\n\n{next_hint(self._folder, task)}")
        elif key == "l":
            self._show(screen.overview(self._progress))
        else:
            self._show(self._verdict)

    def _show(self, text: str, again: bool = True) -> None:
        with self._lock:
            if text == self._shown and not again:
                return
            self._shown = text
            keys = KEYS if self._has_keys else "Ctrl+C quits"
            footer = click.style(
                f"{time.strftime('%X')}   Save a file to check it.   {keys}", dim=True
            )
            page = f"{text}\n\n{footer}\n"
            click.clear()
            # While a key is awaited, the terminal does not return to the margin by itself.
            click.echo(page.replace("\n", "\r\n") if self._has_keys else page, nl=False)
