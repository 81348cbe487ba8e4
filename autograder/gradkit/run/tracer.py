"""Record what a function computes, and from what. Or put other values in place of some."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from gradkit.run.facts import with_helpers
from gradkit.run.modules import Module
from gradkit.run.sites import SEEN, Site, Sites
from gradkit.values.live import live

MAX_EVENTS = 4000
MAX_SIZE = 400
MAX_SOURCES = 40


class Event(NamedTuple):
    """One evaluation of a site."""

    site: int
    sources: list[int]  # the earlier events that it was made from
    numbers: np.ndarray | None


class Tracer:
    """The hook that notes events."""

    def __init__(self, sites: Sequence[Site]) -> None:
        self.events: list[Event] = []
        self._sites = sites
        self._outer = {inner: site for site in sites for inner in site.inputs}
        self._unused: dict[int, list[int]] = defaultdict(list)  # by site
        self._latest: dict[int, int] = {}
        self._writers: dict[str, list[int]] = defaultdict(list)  # by variable
        self._returned: list[int] = []

    def __call__(self, number: int, value: Any) -> Any:
        if len(self.events) < MAX_EVENTS:
            site, now = self._sites[number], len(self.events)
            sources = self._enter(site) if site.kind == "FunctionDef" else self._sources(site)
            self.events.append(Event(number, sources[-MAX_SOURCES:], numbers_in(value)))
            self._note(number, site, now)
        return value

    def _enter(self, site: Site) -> list[int]:
        """A helper's parameters come from the arguments that have just been evaluated."""
        call = self._outer.get(self.events[-1].site) if self.events else None
        given = [self._unused[at][-1:] for at in call.inputs] if call else []
        everything = [event for events in given for event in events]
        for at, name in enumerate(site.binds):
            self._writers[name] = [*(given[at] if len(given) == len(site.binds) else everything)]
        return []

    def _sources(self, site: Site) -> list[int]:
        if site.kind == "For":
            return [self._latest[at] for at in site.inputs if at in self._latest]
        sources = [event for at in site.inputs for event in self._unused.pop(at, ())]
        if site.kind == "Call":
            sources, self._returned = self._returned or sources, []
        if (site.binds or site.changes or site.kind == "Return") and site.under in self._latest:
            sources.append(self._latest[site.under])
        return sources + self._writers.get(site.reads, []) + self._writers.get(site.attribute, [])

    def _note(self, number: int, site: Site, now: int) -> None:
        self._latest[number] = now
        self._unused[number].append(now)
        self._returned += [now] * (site.kind == "Return")
        if site.kind != "FunctionDef":
            self._writers.update({name: [now] for name in site.binds})
        for name in site.changes:
            self._writers[name].append(now)


def numbers_in(value: Any) -> np.ndarray | None:
    is_listed = isinstance(value, list | tuple) and len(value) <= MAX_SIZE
    if is_listed or isinstance(value, int | float) or _size(value) <= MAX_SIZE:
        with contextlib.suppress(Exception):
            array = np.array(value)
            if array.dtype.kind in "biuf" and array.size <= MAX_SIZE:
                return array
    return None


def _size(value: Any) -> float:
    size = getattr(value, "size", None)
    return float(size) if isinstance(size, int | np.integer) else np.inf


class Substitute:
    """The hook that gives one site these values in turn."""

    def __init__(self, site: int, values: Sequence[np.ndarray]) -> None:
        self._site, self._values, self._turn = site, values, 0

    def __call__(self, number: int, value: Any) -> Any:
        if number != self._site:
            return value
        new = self._values[self._turn % len(self._values)]
        self._turn += 1
        if type(value) in (list, tuple) and new.ndim:
            return type(value)(new.tolist() if new.ndim == 1 else new.copy())
        return live(new, {}) if new.ndim else new[()]


class Variety:
    """The hook that notes how many values each site has: none, one, or two and more."""

    def __init__(self) -> None:
        self.counts: dict[int, int] = defaultdict(int)
        self._seen: dict[int, set[str]] = defaultdict(set)

    def __call__(self, number: int, value: Any) -> Any:
        if self.counts[number] < 2:
            numbers = numbers_in(value)
            if numbers is not None and numbers.size:
                self._seen[number] |= {f"{end + 0.0}" for end in (numbers.min(), numbers.max())}
            self.counts[number] = 2 if numbers is None or len(self._seen[number]) > 1 else 1
        return value


class Reporting:
    """A learner's function and its helpers, rewritten to call a hook."""

    def __init__(self, module: Module, name: str) -> None:
        self._namespace, sites = module.namespace, Sites()
        trees = with_helpers(module, name)
        self._code = {tree.name: module.compile(sites.reporting(tree)) for tree in trees}
        self.sites = sites.all

    @contextlib.contextmanager
    def in_force(self) -> Iterator[None]:
        originals = {name: self._namespace[name] for name in self._code}
        self.use(lambda number, value: value)
        try:
            for code in reversed(self._code.values()):
                exec(code, self._namespace)
            yield
        finally:
            self._namespace.update(originals)

    def use(self, hook: Any) -> None:
        self._namespace[SEEN] = hook
