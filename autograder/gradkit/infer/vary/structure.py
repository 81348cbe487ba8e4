"""The structure of a call, which pieces cannot change: its graphs, trees, members and steps."""

import random
from collections.abc import Mapping

from gradkit.infer.authored import Authored
from gradkit.infer.vary.graphs import Rewirer
from gradkit.infer.vary.members import Members
from gradkit.infer.vary.pieces import Apart, Splitter
from gradkit.infer.vary.sequences import Sequences
from gradkit.infer.vary.trees import Trees
from gradkit.values.kinds import Call, Value


class Structure:
    def __init__(self, results: Mapping[Call, Value], authored: Authored, is_exact: bool) -> None:
        calls = [*results]
        self.graphs, self.trees = Rewirer(calls, authored), Trees(calls, authored)
        whole = [*self.graphs.whole, *self.trees.whole]
        self._members = Members(calls, authored, whole)
        self._sequences = Sequences(results, authored.prose) if is_exact else None
        self.names = self._members.keys
        self.splitter = Splitter(authored.params, self._members.collections, whole)
        self.examples = [*map(self.splitter.take_apart, calls)]

    def reshaped(self, example: Apart, luck: random.Random) -> Apart:
        call = self.graphs.rewired(self.trees.regrown(example.call, luck), luck)
        call = self._members.remixed(call, luck)
        call = self._sequences.reordered(call, luck) if self._sequences else call
        return self.splitter.take_apart(call)
