"""New texts, made from the characters and the words of the examples."""

import itertools
import random
import re
import string
from collections.abc import Callable, Sequence
from functools import cached_property

from gradkit.infer.authored import Authored
from gradkit.infer.vary.sizes import ENOUGH_TO_FIX, sizes_mentioned

TRIES = 12
TOKEN = re.compile(r"\d+|[^\W\d_]+|.", re.S)
A_DATE = re.compile(r"\d+([-/.])\d+\1\d+")
CASES = r"upper.*lower|lower.*upper|(ignor\w+|regardless of|keep\w*|any|either|the|'s) (the )?case"
CASES += r"|case.((in)?sensitive|matters|does)|capitals? (or|and) (small|lower)"
ANY_CHARACTER = r"\b(other|any|all) (\w+ )?characters?\b|non-?(letter|alpha)|everything else"
ANY_CHARACTER += r"|characters? that (is|are) not|any(thing| text| string)\b"
MANY_SPACES = r"white ?space|\b(several|multiple|extra|more|repeated|many|runs? of) spaces\b"
FEW_LETTERS = 5  # or fewer may be all that there are, as in DNA


class FreeTexts:
    """A kind of character stands only beside those that it is beside in an example.

    Those that the docstring speaks of may stand anywhere.
    """

    def __init__(self, seen: Sequence[str], authored: Authored) -> None:
        self._seen, prose = [*dict.fromkeys(seen)], authored.prose
        shown, self._anywhere = {*"".join(seen)}, _named_characters(authored)
        if prose.allowing(ANY_CHARACTER):
            self._anywhere |= {*" .,!-7"}
        if prose.allowing(r"\bdigits\b") and not prose.has("only"):
            self._anywhere |= {*"019"}
        if prose.allowing(MANY_SPACES):
            self._anywhere |= {*" \t\n"} if prose.has("any white") else {" "}
        lowers = authored.calls("lower", "casefold") and prose.has("lower")
        self._has_cases = lowers or prose.has(CASES)
        marks = {*".,!?"} if prose.allowing("punctuation") else set()
        self._alphabet = sorted(shown | marks | self._anywhere | _more_letters(shown, authored))
        self._near = sorted(shown | marks | self._anywhere)
        sentences = [text for text in seen if text[:1].isupper() and not text.isupper()]
        models = [*seen, *map(str.title, sentences), *map(str.lower, sentences)]
        models += ["a. a."] * bool(marks and " " in shown)
        self._neighbours = {pair for text in models for pair in self._pairs(text)}
        self._shares = [
            test for test in _traits(seen, authored) if all(map(test, filter(None, seen)))
        ]
        lengths = [len(text) for text in seen if text] or [1]
        most = 2 * max(lengths) + 4 if authored.is_one_pass else max(lengths) + 1
        self._may_be_long = authored.is_one_pass and bool(prose.text)
        self._lengths = range(1 if "" in seen else min(*lengths, 3), most + 1)

    def draw(self, luck: random.Random, others: Sequence[str] = ()) -> str:
        """`others` are texts of the same call, which it may come to resemble."""
        for _ in range(TRIES):
            text = luck.choice(others if others and luck.random() < 0.4 else self._seen)
            for _ in range(luck.choice([1, 1, 2, 3, 4, 6])):
                edited = self._edited(text, luck)
                text = edited if self.admits(edited) else text
            if self.admits(text):
                return text
        return luck.choice(self._seen)

    @cached_property
    def vocabulary(self) -> list[str]:
        """Made-up words, for the lists of words in all new calls."""
        luck = random.Random(0)
        return [*dict.fromkeys(self.draw(luck) for _ in range(40))]

    def with_every_character(self, text: str, luck: random.Random) -> str | None:
        """The text, and then each letter and each named sign once, if that is like the examples."""
        letters = [one for one in self._alphabet if one.isalpha() or one in self._anywhere]
        letters += [one.swapcase() for one in letters if self._has_cases and one.isalpha()]
        text = text.rstrip(".,!?")
        longer = text + "".join(luck.sample(letters, len(letters)))
        return longer if self._may_be_long and self._is_like(longer) else None

    def admits(self, text: str) -> bool:
        return len(text) in self._lengths and self._is_like(text)

    def _is_like(self, text: str) -> bool:
        has_cases = self._has_cases or any(map(str.isupper, self._alphabet))
        letters = {*text.lower()} if has_cases else {*text}
        return (
            letters <= {*self._alphabet, *"".join(self._alphabet).lower()}
            and self._pairs(text) <= self._neighbours
            and all(test(text) for test in self._shares)
        )

    def _edited(self, text: str, luck: random.Random) -> str:
        glue = luck.choice([one for one in ("", "", " ", "\n") if one in text])
        units = text.split(glue) if glue else [*text]
        spare = (
            [unit for one in self._seen for unit in one.split(glue)]
            if glue
            else luck.choice([self._near, self._alphabet])
        )
        start = luck.randint(0, len(units))
        end = min(start + luck.choice([1, 1, 2, 3]), len(units))
        before, part, after = units[:start], units[start:end], units[end:]
        old = luck.choice(units or spare)
        few = luck.choices([*units, *spare], k=luck.randint(2, 3))
        named = luck.choices(sorted(self._anywhere) or self._alphabet, k=luck.randint(1, 2))
        stem = old[: luck.randint(1, max(len(old) - 1, 1))]
        letters = [one for one in self._alphabet if one.isalpha()] or self._alphabet
        made_up = ["".join(luck.sample(letters, min(luck.randint(2, 7), len(letters))))]
        added = (made_up, [luck.choice(spare)], [old], [stem], part, named, named)
        edits = (
            *(before + new + part + after for new in added),
            [*before, "".join([glue.join(part), *named]), *after],
            [*before, luck.choice(spare), *after],
            [*before, *map(self._other_case, part), *after],
            [*before, *map(self._other_case, part + after)],
            before + after,
            before + after + part,
            before + part + before[::-1],
            part + after,
            [*units, luck.choice(self._seen)],
            [luck.choice(self._seen), *units],
            luck.sample(units, len(units)),
            luck.choices(few, k=luck.choice([len(units), luck.randint(1, 7)])),
        )
        return glue.join(luck.choice(edits))

    def _other_case(self, text: str) -> str:
        return (
            text.swapcase() if self._has_cases else text.lower() if text.istitle() else text.title()
        )

    def _pairs(self, text: str) -> set[tuple[str, str]]:
        def kind(character: str) -> str:
            is_a_capital = character.isupper() and not self._has_cases
            return "" if character in self._anywhere else "A" if is_a_capital else _kind(character)

        pairs = itertools.pairwise(["end", *map(kind, text), "end"])
        return {pair for pair in pairs if all(pair)} - {("a", "a")}


class FormattedTexts:
    """Only a word or a number changes, to one that an example has between the same signs."""

    def __init__(self, seen: Sequence[str]) -> None:
        self._seen = [*dict.fromkeys(seen)]
        self._is_one_form = len({*map(form_of, filter(None, seen))}) == 1

    def draw(self, luck: random.Random, others: Sequence[str] = ()) -> str:
        text = luck.choice(self._seen)
        if self._separator and luck.random() < 0.5:
            fields = [*dict.fromkeys(self._separator.join(self._seen).split(self._separator))]
            return self._separator.join(luck.sample(fields, luck.randint(1, len(fields))))
        tokens = TOKEN.findall(text)
        for at in range(len(tokens)) if not A_DATE.search(text) else ():
            if tokens[at].isalnum() and luck.random() < 0.6:
                tokens[at] = self._like(text, at, luck)
        return "".join(tokens) if _rises("".join(tokens)) >= self._always_rises else text

    @cached_property
    def _separator(self) -> str:
        """If the examples are lists of like fields, some longer than others."""
        for sign in (", ", ",", ";", "\n", " "):
            lists = [text.split(sign) for text in self._seen if text]
            if len({*map(len, lists)}) > 1 == len({form_of(f) for one in lists for f in one}):
                return sign
        return ""

    @property
    def _always_rises(self) -> bool:
        return all(map(_rises, self._seen))

    def _like(self, text: str, at: int, luck: random.Random) -> str:
        wanted = self._slot(text, at)
        options: list[str] = [
            token
            for one in self._seen
            for place, token in enumerate(TOKEN.findall(one))
            if self._slot(one, place) == wanted
        ]
        if not options[0].isdecimal() or any({*one} <= {*"01"} and one[1:] for one in options[:1]):
            return luck.choice(options)
        number = luck.randint(min(map(int, options)), max(map(int, options)))
        return str(number).zfill(min(map(len, options)))

    def _slot(self, text: str, at: int) -> tuple[int | str, ...]:
        form = f"^{form_of(text)}$"
        return (at,) if self._is_one_form else (*form[at : at + 3],)


def form_of(text: str) -> str:
    """As in "0:0 a" for "12:30 pm"."""
    return "".join(_kind(token[0]) if token.isalnum() else token for token in TOKEN.findall(text))


def _kind(character: str) -> str:
    if character.isalnum():
        return "a" if character.isalpha() else "0"
    return character if character.isspace() else "."


def _rises(text: str) -> bool:
    numbers = [*map(int, re.findall(r"\d+", text))]
    return numbers == sorted(numbers)


def _named_characters(authored: Authored) -> set[str]:
    """The signs that the solution knows, if the docstring quotes them or lists them together."""
    known = {one for text in authored.strings for one in text if not one.isalnum()}
    lists = re.findall(r"[^\w\s`'\"]{2,}", authored.prose.text)
    listed = {one for signs in lists if set(signs.rstrip(".,") or signs) <= known for one in signs}
    listed |= {*authored.prose.text.split()} - {*"-=+*/<>"}
    return {one for one in known if one in listed or authored.prose.quotes(one)}


def _more_letters(shown: set[str], authored: Authored) -> set[str]:
    letters = {one.lower() for one in shown if one.isalpha()}
    is_said = authored.prose.has(r"\b(letters?|alphabet\w*|vowels?)\b")
    if not letters or re.search(r"\b[A-Z], [A-Z](,| and| or) ", authored.prose.text):
        return set()
    is_known = not letters.isdisjoint("".join(authored.strings).lower())
    if len(letters) <= FEW_LETTERS and not is_said and (is_known or "".join(shown).isupper()):
        return set()
    return {*(string.ascii_lowercase if any(map(str.islower, shown)) else string.ascii_uppercase)}


def _traits(seen: Sequence[str], authored: Authored) -> list[Callable[[str], bool]]:
    """A new text has each of these that all the examples have."""
    texts = [text for text in seen if text] or [" "]
    length, words, mentioned = len(texts[0]), len(texts[0].split()), sizes_mentioned(authored)
    traits: list[Callable[[str], bool]] = []
    if length == 1 or length in mentioned or len({*texts}) >= ENOUGH_TO_FIX:
        traits.append(lambda text: len(text) == length)
    if words > 1 and (words in mentioned or (len({*texts}) > 1 and words < 4)):
        traits.append(lambda text: len(text.split()) == words)
    if not authored.prose.has(CASES):
        traits += [str.isupper, str.istitle]
    if authored.prose.has("distinct|unique|different|permutation") and length > FEW_LETTERS:
        traits.append(lambda text: len({*text}) == len(text))
    if authored.prose.has("(is|are|a) sorted") and length > 3:
        traits.append(lambda text: [*text] == sorted(text))
    return traits
