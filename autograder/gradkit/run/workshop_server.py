"""The child's side of the experiments on a failing function: see workshop.py."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator
from typing import IO

import numpy as np

from gradkit.run.calls import Call, Spot
from gradkit.run.editor import Editor
from gradkit.run.faults import AskedForInput
from gradkit.run.limits import Clock, Timer
from gradkit.run.lines import Follower, OutOfLines
from gradkit.run.observer import Observer
from gradkit.run.server import Server
from gradkit.run.sites import SEEN, Sites
from gradkit.run.stand_ins import Waits
from gradkit.run.stock import Stock
from gradkit.run.suspects import suspects
from gradkit.run.tracer import Reporting, Substitute, Tracer, Variety

SPARE_LINES, SPARE_SECONDS, LINES_A_CALL = 500, 0.02, 40_000
SECONDS_OF_EDITS = 3  # counts end the search sooner, unless each call is very slow


class WorkshopServer(Server):
    """Answers these requests too."""

    def __init__(
        self, replies: IO[bytes], stock: Stock, clock: Callable[..., Timer] = Clock
    ) -> None:
        super().__init__(replies, stock, clock)
        self._editors: dict[tuple[str, tuple[Spot, ...]], Editor] = {}
        self._reportings: dict[str, Reporting] = {}

    def follow(self, calls: bytes, edits: list[int], likely: tuple[Spot, ...]) -> None:
        """Make the calls under these edits, and report the lines that each of them runs."""
        with self._checking() as observer, contextlib.ExitStack() as undo:
            if edits:
                undo.enter_context(self._editor(likely).applied(edits))
            function = self._modules.function(self._slot)
            for call in self._stock.unpacked(calls):
                self._clock.start(self._slot.seconds * call.patience)
                with self._following(LINES_A_CALL * call.patience) as follower:
                    about = self._attempt(observer, function, call)
                is_endless = about.get("fault", {}).get("kind") == "timeout"
                about["lines"] = sorted(follower.recent if is_endless else follower.lines)
                if is_endless:
                    break
                if follower.error and "fault" not in about:
                    about["caught"] = self._fault(follower.error)
        self._reply({})

    def try_edits(
        self, calls: bytes, start: int, stop: int, edits: list[int], likely: tuple[Spot, ...]
    ) -> None:
        """Make one call under each edit of a range as well, and report those that finish."""
        (given,) = self._stock.unpacked(calls)
        with self._checking() as observer:
            editor, finished, began = self._editor(likely), [], time.process_time()
            room = self._room_for(observer, given) if editor.may_loop else None
            for number, edit in editor.edits(start, stop):
                with self._trying(), editor.applied([*edits, number]):
                    function = self._modules.function(self._slot)
                    with self._following(*room) if room else contextlib.nullcontext():
                        self._reply_so_far.add(*observer.observe(function, given))
                    finished.append([number, edit.spots, edit.kind, edit.what])
        editor.seconds += time.process_time() - began
        self._reply(
            {"edits": finished, "more": editor.count > stop and editor.seconds < SECONDS_OF_EDITS}
        )

    def variety(self, calls: bytes, edits: list[int], likely: tuple[Spot, ...]) -> None:
        """Report how many values each expression has in these calls, under these edits."""
        sites, variety = Sites(), Variety()
        self._module.namespace[SEEN] = variety
        with self._checking() as observer, self._editor(likely).applied(edits, sites):
            function = self._modules.function(self._slot)
            for call in self._stock.unpacked(calls):
                with self._trying(), self._following(LINES_A_CALL):
                    observer.observe(function, call)
                if all(variety.counts[at] == 2 for at in range(len(sites.all))):
                    break
        self._reply({"counts": [(s.spot, variety.counts[at]) for at, s in enumerate(sites.all)]})

    def trace(self, calls: bytes) -> None:
        """Report the values that the function computes on its way."""
        reporting, (given,) = self._reporting(), self._stock.unpacked(calls)
        tracer = Tracer(reporting.sites)
        with self._checking() as observer, self._trying(), reporting.in_force():
            reporting.use(tracer)
            observer.observe(self._modules.function(self._slot), given)
        arrays = [event.numbers for event in tracer.events if event.numbers is not None]
        self._reply_so_far.add({}, np.concatenate([np.zeros(0), *arrays], axis=None))
        events = [(e.site, e.sources, getattr(e.numbers, "shape", None)) for e in tracer.events]
        self._reply(
            {"sites": [(site.spot, site.kind) for site in reporting.sites], "events": events}
        )

    def substitute(self, calls: bytes, swaps: list[tuple[int, list[np.ndarray]]]) -> None:
        """Make one call with each site given other values, and report those that finish."""
        reporting, (given,), finished = self._reporting(), self._stock.unpacked(calls), []
        with self._checking() as observer, self._trying(), reporting.in_force():
            room = self._room_for(observer, given)
            for number, swap in enumerate(swaps):
                with self._trying(), self._following(*room):
                    reporting.use(Substitute(*swap))
                    function = self._modules.function(self._slot)
                    self._reply_so_far.add(*observer.observe(function, given))
                    finished.append(number)
        self._reply({"finished": finished})

    def suspects(self) -> None:
        self._reply({"suspects": suspects(self._module, self._slot.name)})

    def _following(self, most_lines: int, seconds: float = math.inf) -> Follower:
        return Follower(self._module.namespace, self._path, most_lines, seconds)

    @contextlib.contextmanager
    def _trying(self) -> Iterator[None]:
        """Changed code may do anything."""
        self._clock.start(self._slot.seconds / 4)
        with contextlib.suppress(Exception, Waits, OutOfLines, AskedForInput, SystemExit):
            yield

    def _room_for(self, observer: Observer, call: Call) -> tuple[int, float]:
        """Lines and seconds for changed code, going by what the code as it is needs."""
        began = time.process_time()
        with self._trying(), self._following(LINES_A_CALL) as follower:
            observer.observe(self._modules.function(self._slot), call)
        return SPARE_LINES + 4 * follower.count, SPARE_SECONDS + 10 * (time.process_time() - began)

    def _editor(self, likely: tuple[Spot, ...]) -> Editor:
        key = self._slot.name, likely
        if key not in self._editors:
            self._editors[key] = Editor(self._module, *key)
        return self._editors[key]

    def _reporting(self) -> Reporting:
        name = self._slot.name
        if name not in self._reportings:
            self._reportings[name] = Reporting(self._module, name)
        return self._reportings[name]
