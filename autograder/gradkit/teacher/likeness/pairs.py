"""Weigh what two students share against the chance that they wrote it apart.

Evidence is in bits: each doubles the odds of a copy. benchmarks/copies.py measures the constants.
"""

import bisect
import functools
import math
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from gradkit.teacher.likeness.chances import ClassCode, Patterns, Tally
from gradkit.teacher.likeness.patterns import read_code, words_of

SOLUTION = ""  # in place of a student
MARGIN = 12.0  # the bits needed, beyond those that the size of the class explains
DIFFERENT = 4.0  # for each statement or habit that only one of them has
SAME_FUNCTION = 2.0  # for one that is equal throughout
PART_ONLY = 2.0  # the more there is to choose from, the less a few equal parts mean
MISTAKE_BITS = 4.0  # at most, since the code that makes it is counted too
WORTH_SHOWING = 3.0
RING = 4  # more students than this, and than a third of the class, make an answer usual
# Guesses at how surprising something is, before the class is counted.
LEAST_BITS, LETTER_BITS, NAME_BITS, WORD_BITS, COMMENT_BITS = 1.0, 1.0, 10.0, 2.0, 40.0
WEIGHT = 3
RAREST, NEIGHBOURS, COMPARED = 24, 4, 4  # these bound the work for each student

EVERYDAY = words_of(
    "a b c i j k l m n s t v x y z acc ans answer arr array best check copy count counter cur "
    "curr current data diff e el ele elem element elements empty end err error final first flag "
    "found id idx index indices item items key last left len length list lst max mean min my new "
    "next num number numbers of old out output pos position pred prev r res result results ret "
    "right row seen seq size sort sorted start step sum temp tmp total tup tuple unique val value "
    "values"
).split()

MistakeIn = tuple[str, str]  # the function, and what it does wrong
T = TypeVar("T", str, MistakeIn)


@dataclass
class Traits:
    answers: dict[str, Patterns] = field(default_factory=dict)  # by function
    names: set[str] = field(default_factory=set)
    comments: set[str] = field(default_factory=set)
    habits: set[str] = field(default_factory=set)
    mistakes: set[MistakeIn] = field(default_factory=set)

    def clues(self) -> list[object]:
        whole, names = (*self.answers.values(),), sorted(self.names)
        lines = [(name, line) for name, answer in self.answers.items() for line in answer]
        words = [*names, *sorted(self.comments), *sorted(self.mistakes)]
        return [*dict.fromkeys([(whole, *names), whole, *self.answers.items(), *words, *lines])]


@dataclass
class Pair:
    """Each list has the unusual things that they share, from the most unusual on."""

    students: tuple[str, str]
    bits: float
    functions: list[str]
    names: list[str]
    comments: list[str]
    mistakes: list[MistakeIn]


class Likeness:
    """Add each student, and then ask for the pairs. What was handed out counts for nothing."""

    def __init__(self, solution: Mapping[str, str], handed_out: Collection[str]) -> None:
        text = words_of(" ".join(handed_out))
        self._is_given = functools.cache(text.__contains__)
        self._name_bits = functools.cache(functools.partial(_name_bits, {*text.split(), *EVERYDAY}))
        given = [*map(read_code, handed_out)]
        self._given_lines = {line for code in given for line in code.patterns}
        self._given_names = {name for code in given for name in code.names}
        self._given_habits = {habit for code in given for habit in code.habits}
        self._students: dict[str, Traits] = {}
        self._tally = Tally(WEIGHT)
        self._solution, _ = self._read(solution)

    def add(
        self, student: str, code: Mapping[str, str], mistakes: Iterable[MistakeIn] = ()
    ) -> None:
        traits, docstrings = self._read(code)
        traits.mistakes.update(mistakes)
        if traits.answers:
            self._students[student] = traits
            words = (*traits.names, *traits.comments, *docstrings)  # one may become a comment
            self._tally.add([*words, *traits.habits, *traits.mistakes])

    def pairs(self) -> list[Pair]:
        """From the strongest on."""
        by_function = defaultdict(list)
        for traits in self._students.values():
            for name, answer in traits.answers.items():
                by_function[name].append(answer)
        self._answers = {
            name: ClassCode(answers, self._solution.answers.get(name, ()))
            for name, answers in by_function.items()
        }
        self._holders = Counter(
            answer for traits in self._students.values() for answer in traits.answers.items()
        )
        enough = math.log2(len(self._students) + 1) + MARGIN
        candidates = {*self._candidates(), *((one, SOLUTION) for one in self._students)}
        weighed = (self._weigh(*students) for students in sorted(candidates))
        return sorted((one for one in weighed if one.bits >= enough), key=lambda one: -one.bits)

    def _read(self, code: Mapping[str, str]) -> tuple[Traits, list[str]]:
        traits, docstrings = Traits(), []
        for name, text in code.items():
            read = read_code(text)
            if answer := tuple(one for one in read.patterns if one not in self._given_lines):
                traits.answers[name] = answer
                traits.names.update(map(sys.intern, read.names))
                traits.habits.update(map(sys.intern, read.habits))
            comments = {words for words in read.comments.values() if words.strip()}
            traits.comments.update(one for one in comments if not self._is_given(one))
            docstrings += read.docstrings
        traits.names.difference_update(code, self._given_names)
        traits.habits -= self._given_habits
        return traits, docstrings

    def _candidates(self) -> Iterator[tuple[str, str]]:
        """A few for each student, by their rarest clues, so that not every pair is weighed."""
        students, holders = [*self._students], defaultdict(list)
        for at, traits in enumerate(self._students.values()):
            for clue in traits.clues():
                holders[clue].append(at)
        for at, traits in enumerate(self._students.values()):
            shared = [found for clue in traits.clues() if len(found := holders[clue]) > 1]
            votes: dict[int, float] = defaultdict(float)
            for found in sorted(shared, key=len)[:RAREST]:
                own = bisect.bisect_left(found, at)
                for other in found[max(own - NEIGHBOURS, 0) : own + NEIGHBOURS + 1]:
                    votes[other] += 1 / len(found)
            votes.pop(at, None)
            for other in sorted(votes, key=votes.__getitem__, reverse=True)[:COMPARED]:
                yield students[min(at, other)], students[max(at, other)]

    def _weigh(self, first: str, second: str) -> Pair:
        one, other = self._students[first], self._students.get(second, self._solution)
        code = {
            name: self._code_bits(name, answer, other.answers[name])
            for name, answer in one.answers.items()
            if name in other.answers
        }
        names = self._shared(one.names, other.names, self._name_bits)
        habits = self._shared(one.habits, other.habits, lambda _: LEAST_BITS)
        comments = self._shared(one.comments, other.comments, _comment_bits)
        mistakes = self._shared(one.mistakes, other.mistakes, lambda _: LEAST_BITS)
        other_comments = len(one.comments ^ other.comments)
        bits = (
            _all_or_some(code.values(), 0, 0.995)
            + _perhaps(_all_or_some(names.values(), len(one.names ^ other.names), 0.9), 0.5)
            + _perhaps(sum(habits.values()) - DIFFERENT * len(one.habits ^ other.habits), 0.5)
            + sum(_perhaps(each, 1 / (other_comments + 1)) for each in comments.values())
            + sum(min(each, MISTAKE_BITS) for each in mistakes.values())
        )
        odd = {name: names[name] for name in names if self._name_bits(name) > LEAST_BITS}
        few = max(RING, len(self._students) / 3)
        rare = {name: code[name] for name in code if self._holders[name, one.answers[name]] <= few}
        shown = (_telling(rare), _telling(odd), _telling(comments), _telling(mistakes))
        return Pair((first, second), bits, *shown)

    def _code_bits(self, name: str, one: Patterns, other: Patterns) -> float:
        ours, theirs = self._answers[name].bits(one), self._answers[name].bits(other)
        shared = sum(min(bits, theirs[line]) for line, bits in ours.items() if line in theirs)
        if one == other:
            return shared + min(shared, SAME_FUNCTION, len(one) - 1)
        return shared - DIFFERENT * len(ours.keys() ^ theirs.keys())

    def _shared(self, ours: set[T], theirs: set[T], guess: Callable[[T], float]) -> dict[T, float]:
        return {one: self._tally.bits(one, guess(one)) for one in sorted(ours & theirs)}


def _name_bits(known: set[str], name: str) -> float:
    """The lesson's words and everyday ones are obvious, and so is `newlist`."""
    odd = [
        word
        for word in re.split(r"[_\d]", name.casefold())
        if word not in known
        if not any(word[:at] in known and word[at:] in known for at in range(2, len(word)))
    ]
    return min(LETTER_BITS * sum(map(len, odd)) + LEAST_BITS, NAME_BITS)


def _comment_bits(words: str) -> float:
    return min(WORD_BITS * len(words.split()), COMMENT_BITS)


def _perhaps(bits: float, chance: float) -> float:
    """The evidence from something that a copier keeps with this chance, and else writes anew."""
    return math.log2(chance * 2 ** min(bits, 500) + 1 - chance)


def _all_or_some(shared: Collection[float], different: int, kept: float) -> float:
    """A copier keeps nearly all of them, or else one or two."""
    nearly_all, some = (
        sum(_perhaps(bits, chance) for bits in shared) + different * math.log2(1 - chance)
        for chance in (kept, 1 / (len(shared) + different + 2))
    )
    return max(nearly_all, some - PART_ONLY * math.log2(4 * (len(shared) + different or 1)))


def _telling(bits: Mapping[T, float]) -> list[T]:
    return sorted((one for one in bits if bits[one] >= WORTH_SHOWING), key=lambda one: -bits[one])
