"""New calls for what a docstring allows in words, and no example shows."""

import ast
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from gradkit.infer.pieces import Apart, Place, role
from gradkit.infer.varying import Varier
from gradkit.kit.solutions import Definition, prose_of
from gradkit.run.edits.tree import called

Pieces = dict[Place, np.ndarray]
TRIES = 12
LARGE = 1000
DENIES = r"\b(not|never|no|cannot|assume\w*|undefined|unspecified|arbitrar\w+|any way)\b|non-?empty"
A_RULE = r"\b(lowe|smalle|large|highe|earlie|late)(r|st)\b|\b(first|last|alphabetical\w*)\b"
UNCHANGED = r"\bunchanged\b|\b(not|never|without) (be )?(chang|modif|alter|mutat)|change no arg"
CHOOSERS = {"argmin", "argmax", "argsort", "argpartition", "sorted", "sort", "most_common"}
ENTRIES = {"values", "entries", "numbers", "elements", "items", "cells", "counts"}
ENTRIES |= {"value", "entry", "element", "item", "cell", "count"}
NUMBER = r"(-?\d+(?:\.\d+)?)"
INCLUDED = r",? \(?(?:both )?inclu"
LARGER = r"\b(?:may|can) be (?:\w+ or )?(?:larger|greater|bigger|more) than"
ALL_DIFFERENT = ("no value twice", "no row twice")


@dataclass(frozen=True)
class Clause:
    text: str
    places: list[Place]  # the pieces that it names, or else all of them
    names_them: bool


@dataclass(frozen=True)
class Allowance:
    words: str  # for the author
    cue: str
    change: Callable[[Clause, Pieces, random.Random], Pieces | None]
    is_exact: bool = False  # the result is stated, so a tie or an edge may decide it
    lifts: tuple[str, ...] = ()  # traits that the new calls need not have


def allowed_calls(
    definition: Definition, varier: Varier, example: Apart, luck: random.Random
) -> Iterator[tuple[Allowance, Iterator[Pieces]]]:
    """For each allowance that the docstring makes, some pieces to try."""
    clauses = clauses_of(definition)
    for allowance in ALLOWANCES:
        fitting = [text for text in clauses if re.search(allowance.cue, text, re.I)]
        if allowance not in (FAR_OUT, ONE_ENTRY, SPACES):
            fitting = [text for text in fitting if not re.search(DENIES, text, re.I)]
        if allowance is TIES and not _settles_every_tie(fitting, definition):
            continue
        for text in fitting:
            yield allowance, _changed(allowance, _about(text, example), varier, example, luck)


def keeps_arguments(definition: Definition, changeable: list[str]) -> bool:
    """Whether it says that the arguments, or each one that could change, stay as they are."""
    return any(
        re.search(r"\b(arguments?|inputs?|both|caller's|original)\b", text)
        or _names(text, changeable) == changeable != []
        for text in clauses_of(definition)
        if re.search(UNCHANGED, text, re.I)
        and not re.search(r"\b(return|give|if|when)", text, re.I)
    )


def clauses_of(definition: Definition) -> list[str]:
    return re.split(r"(?<=[.;])\s+|,? but ", " ".join(prose_of(definition).split()))


def _names(text: str, names: list[str]) -> list[str]:
    """A name that is also a word counts in backticks, or as a capital A inside a sentence."""
    spellings = {"a": "`a`", "I": "`I`", "A": r"(?<!^)\bA\b"}
    return [n for n in names if re.search(spellings.get(n, rf"\b{re.escape(n)}\b"), text)]


def _about(text: str, example: Apart) -> Clause:
    named = _names(text, [str(place[1]) for place in example.pieces])
    places = [place for place in example.pieces if not named or place[1] in named]
    return Clause(text, places, bool(named))


def _settles_every_tie(clauses: list[str], definition: Definition) -> bool:
    """There must be a rule for each place where the solution picks among equals."""
    calls = [node for node in ast.walk(definition) if isinstance(node, ast.Call)]
    picks = sum(
        called(one) in CHOOSERS or any(k.arg == "key" for k in one.keywords) for one in calls
    )
    return sum(bool(re.search(A_RULE, text, re.I)) for text in clauses) >= max(picks, 1)


def _changed(
    allowance: Allowance, clause: Clause, varier: Varier, example: Apart, luck: random.Random
) -> Iterator[Pieces]:
    for attempt in range(TRIES):
        like = varier.vary_pieces(example, luck, resizes=attempt > 0) or example.pieces
        new = allowance.change(clause, dict(like), luck) or {}
        mended = {at: _with_traits(a, varier, at, allowance.lifts) for at, a in new.items()}
        kept = {place: array for place, array in mended.items() if array is not None}
        if new and len(kept) == len(new):
            yield like | kept


def _with_traits(
    array: np.ndarray, varier: Varier, place: Place, lifts: tuple[str, ...]
) -> np.ndarray | None:
    traits = [
        t for t in varier.pools[role(place)].traits if t.words not in lifts and array.size > 1
    ]
    for trait in traits:
        array = trait.mend(array) if trait.mend else array
    return array if all(trait.holds(array) for trait in traits) else None


def _arrays(clause: Clause, pieces: Pieces, kinds: str) -> list[Place]:
    return [at for at in clause.places if pieces[at].ndim and pieces[at].dtype.kind in kinds]


def _emptied(clause: Clause, pieces: Pieces, luck: random.Random) -> Pieces | None:
    """One sequence, with those that are as long, unless each is said to stand alone."""
    places = _arrays(clause, pieces, "biufOU")
    alone = re.search(r"\b(either|one of)\b", clause.text, re.I)
    if not places or not (clause.names_them or alone or len({len(pieces[p]) for p in places}) == 1):
        return None
    chosen = luck.choice(places)
    alike = [at for at, a in pieces.items() if a.ndim and len(a) == len(pieces[chosen])]
    return {place: pieces[place][:0] for place in ([chosen] if alone else alike)}


def _cut_to_one(clause: Clause, pieces: Pieces, luck: random.Random) -> Pieces | None:
    """A vector that is only said not to be empty, if no other number or size may depend on it."""
    said = re.findall(r"(\w+)`? (?:is (?:not |non-?)|may be )empty", clause.text)
    sizes = [size for array in pieces.values() for size in array.shape]
    has_a_count = any(not a.ndim and a.dtype.kind == "i" for a in pieces.values())
    vectors = [at for at, a in pieces.items() if at[1] in said and a.ndim == 1 and not has_a_count]
    return {at: pieces[at][:1] for at in vectors if sizes.count(len(pieces[at])) == 1}


def _at_a_limit(clause: Clause, pieces: Pieces, luck: random.Random) -> Pieces | None:
    """A whole number at an end of its range, as in "1 <= k <= len(x)" or "n >= 1"."""
    text, found = clause.text.replace("`", "").replace("≤", "<=").replace("≥", ">="), []
    lengths = {at[1]: len(array) for at, array in pieces.items() if array.ndim}
    for place in (at for at, a in pieces.items() if not a.ndim and a.dtype.kind == "i"):
        name = re.escape(str(place[1]))
        lows = re.findall(
            rf"(?<![\w.-])(\d+) <= {name}\b|(?<![>=] )\b{name} >= (\d+)\b(?!\.\d| [-+*/])", text
        )
        highs = re.findall(rf"\b{name} <= len\((\w+)\)(?! ?[-+*/])", text)
        ends = [int(a or b) for a, b in lows] + [lengths[of] for of in highs if of in lengths]
        found += [{place: np.array(end)} for end in ends]
    return luck.choice(found) if found else None


def _at_an_end(clause: Clause, pieces: Pieces, luck: random.Random) -> Pieces | None:
    """A float at an end of a range that is said to include its ends."""
    text, found = clause.text.replace("`", "").replace("≤", "<="), []
    for place in (at for at, a in pieces.items() if not a.ndim and a.dtype.kind == "f"):
        name = re.escape(str(place[1]))
        forms = (
            rf"{NUMBER} <= {name} <= {NUMBER}",
            rf"\b{name} (?:is |lies )?in \[{NUMBER}, ?{NUMBER}\]",
            rf"\b{name} (?:is |lies )?(?:between|from) {NUMBER} (?:and|to) {NUMBER}{INCLUDED}",
        )
        ends = (end for form in forms for pair in re.findall(form, text) for end in pair)
        found += [{place: np.array(float(end))} for end in ends]
    return luck.choice(found) if found else None


def _one_of_another(clause: Clause, pieces: Pieces, luck: random.Random) -> Pieces | None:
    """As in "x may be one of the xs"."""
    places = {place[1]: place for place in pieces}
    said = re.search(r"(\w+)`? (?:may|can) be one of (?:the )?`?(\w+)", clause.text)
    one, many = (places.get(name) for name in said.groups()) if said else (None, None)
    if not (one and many) or pieces[one].ndim or pieces[many].ndim != 1 or not pieces[many].size:
        return None
    return {one: np.array(luck.choice(pieces[many].tolist()), pieces[many].dtype)}


def _past_a_number(clause: Clause, pieces: Pieces, luck: random.Random) -> Pieces | None:
    """The one whole number that the clause names, as in "n may be larger than 26"."""
    limit = re.search(rf"{LARGER} (\d{{1,3}})\b(?![.,]\d)", clause.text)
    wholes = [at for at in clause.places if not pieces[at].ndim and pieces[at].dtype.kind == "i"]
    if not (limit and clause.names_them and len(wholes) == len(clause.places) == 1):
        return None
    return {wholes[0]: np.array(luck.randint(int(limit[1]) + 1, 3 * int(limit[1]) + 2))}


def _more_labels(clause: Clause, pieces: Pieces, luck: random.Random) -> Pieces | None:
    places = [at for at in _arrays(clause, pieces, "i") if pieces[at].ndim == 1]
    if len(places) < len(pieces):  # another argument may depend on the labels
        return None
    low = min((pieces[at].min() for at in places if pieces[at].size), default=0)
    return {at: np.array([low + luck.randrange(4) for _ in pieces[at]], int) for at in places}


def _other_spaces(clause: Clause, pieces: Pieces, luck: random.Random) -> Pieces | None:
    texts = {at: a.item() for at, a in pieces.items() if not a.ndim and a.dtype == object}
    return {
        at: np.array(re.sub(" ", lambda _: luck.choice([" ", "  ", "\t", "\n"]), text), object)
        for at, text in texts.items()
    }


def _as_integers(clause: Clause, pieces: Pieces, luck: random.Random) -> Pieces | None:
    places = [at for at in _arrays(clause, pieces, "f") if np.isfinite(pieces[at]).all()]
    places += [at for at in _subjects(clause, pieces, "an integer") if not pieces[at].ndim]
    some = [place for place in places if luck.random() < 0.6]
    return {at: (np.sign(pieces[at]) * np.ceil(abs(pieces[at]))).astype(int) for at in some}


def _far_out(clause: Clause, pieces: Pieces, luck: random.Random) -> Pieces | None:
    """Each row moves by its own amount, to just inside the stated size."""
    places = _arrays(clause, pieces, "f")
    if re.search(r"need not|assume|\bnever\b", clause.text) or not (
        clause.names_them or len(places) == 1
    ):
        return None
    found = {}
    for place in places:
        array = pieces[place]
        if not array.size or 0 <= array.min() <= array.max() <= 1:  # these may be probabilities
            continue
        signed = array.min() < 0 or re.search(r"±|\||negative|either sign", clause.text)
        moves = [luck.choice([1, 1, 0, *[-1, -1] * bool(signed)]) for _ in array]
        found[place] = (array.T + np.array(moves) * (LARGE - np.ceil(abs(array).max()))).T
    return found


def _with_repeats(clause: Clause, pieces: Pieces, luck: random.Random) -> Pieces | None:
    """Small whole numbers, with which any order of arithmetic is exact."""
    found = {}
    for place in _arrays(clause, pieces, "if"):
        array = pieces[place]
        low, high = np.ceil(array.min()), np.floor(array.max())
        if not low < high or not np.isfinite(array).all():
            return None
        values = [luck.randint(int(low), int(min(high, low + 2))) for _ in array.flat]
        found[place] = np.array(values, array.dtype).reshape(array.shape)
    return found


def _with_ties(clause: Clause, pieces: Pieces, luck: random.Random) -> Pieces | None:
    return _with_repeats(Clause(clause.text, [*pieces], False), pieces, luck)


def _at_zero(clause: Clause, pieces: Pieces, luck: random.Random) -> Pieces | None:
    """A number, or one entry of an array."""
    found = {at: pieces[at].copy() for at in _subjects(clause, pieces, r"(0|zero)\b(?!\.\d)")}
    for array in found.values():
        array.flat[luck.randrange(array.size)] = 0
    return {place: array for place, array in found.items() if array.any() or not array.ndim}


def _below_zero(clause: Clause, pieces: Pieces, luck: random.Random) -> Pieces | None:
    return {place: -abs(pieces[place]) for place in _subjects(clause, pieces, "negative")}


def _subjects(clause: Clause, pieces: Pieces, what: str) -> list[Place]:
    """The numbers that are said to be allowed to be this. "Values" are those of the only array."""
    said = {one[1] for one in re.finditer(rf"(\w+)`? (?:may|can) be {what}", clause.text)}
    numbers = [at for at, a in pieces.items() if a.size and a.dtype.kind in "if"]
    arrays = [place for place in numbers if pieces[place].ndim]
    if len(arrays) == 1 and ENTRIES & {word.lower() for word in said}:
        return arrays
    return [place for place in numbers if place[1] in said]


MAY = r"\b(may|can|could) "
TIES = Allowance("ties", r"\b(ties?|tied|equally)\b", _with_ties, True, ALL_DIFFERENT)
FAR_OUT = Allowance(
    "large values", r"\bthousands\b|(±|up to )1,?000\b|numerically stable", _far_out
)
ONE_ENTRY = Allowance("one entry", r"\bempty\b", _cut_to_one)
SPACES = Allowance("other spaces", r"\bany white ?space", _other_spaces)
ALLOWANCES = (
    ONE_ENTRY,
    Allowance("the ends of a range", r"[<>]=|[≤≥]", _at_a_limit),
    Allowance("the ends of a range", r"<=|≤|\[|inclu", _at_an_end),
    Allowance("a value from another argument", rf"{MAY}be one of", _one_of_another),
    Allowance("larger numbers", LARGER, _past_a_number),
    Allowance("more classes", r"\bany number of (classes|labels|categories)", _more_labels),
    SPACES,
    Allowance("empty input", rf"{MAY}be empty|\bempty (list|array|sequence|input)", _emptied, True),
    Allowance("integers", rf"{MAY}(hold|be|contain) (an )?integers?\b", _as_integers),
    Allowance("a zero", rf"{MAY}be (0|zero)\b", _at_zero, True, ("no zeros",)),
    Allowance("negative values", rf"{MAY}be negative\b", _below_zero),
    Allowance(
        "repeats",
        rf"{MAY}(\w+ )?(repeat|duplicate)|repeats included",
        _with_repeats,
        lifts=ALL_DIFFERENT,
    ),
    TIES,
    FAR_OUT,
)
