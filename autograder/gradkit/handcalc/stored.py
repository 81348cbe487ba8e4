"""Traced calculations as JSON, which is all that a learner's copy has of them."""

import json
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from gradkit.errors import UnusableInput
from gradkit.formulas.choice import Slip
from gradkit.handcalc.arithmetic import Arithmetic
from gradkit.handcalc.numbers import exactly
from gradkit.handcalc.steps import (
    Calculation,
    InCode,
    Part,
    Quantities,
    Step,
    WorkedExamples,
    always,
)
from gradkit.values.codec import Encoder, decode

FILE = "worked-examples.json"
Data = dict[str, Any]


def as_json(examples: WorkedExamples, practice: Mapping[str, Sequence[Quantities]]) -> str:
    """`practice` has a stock of given numbers for each calculation."""
    stored = [_of_calculation(each, practice[each.name]) for each in examples.calculations]
    return json.dumps(vars(examples) | {"calculations": stored}, separators=(",", ":"))


def read(path: Path) -> WorkedExamples:
    try:
        data = json.loads(path.read_bytes())
        return WorkedExamples(**data | {"calculations": [*map(_calculation, data["calculations"])]})
    except (ValueError, LookupError, TypeError) as error:
        raise UnusableInput(f"{path} is damaged. Get a new copy from your teacher.") from error


def _of_calculation(calculation: Calculation, practice: Sequence[Quantities]) -> Data:
    return {
        **{name: getattr(calculation, name) for name in ("name", "title", "introduction")},
        "exercises": calculation.exercises,
        "labels": dict(calculation.labels),
        "example": _of_numbers(calculation.example),
        "practice": [*map(_of_numbers, practice)],
        "parts": [
            [part.title, [*map(_of_step, part.steps)], _of_numbers(part.sets)]
            for part in calculation.parts
        ],
        "conclusion": calculation.conclusion(),
    }


def _calculation(data: Data) -> Calculation:
    parts = (Part(t, (*map(_step, steps),), _numbers(sets)) for t, steps, sets in data["parts"])
    return Calculation(
        data["name"],
        data["title"],
        tuple(data["exercises"]),
        data["introduction"],
        _numbers(data["example"]),
        lambda dice: _numbers(dice.pick(data["practice"])),
        tuple(parts),
        always(data["conclusion"]),
        lambda worked: True,
        data["labels"],
    )


def _of_step(step: Step) -> Data:
    slips = [slip for slip in step.slips if isinstance(slip, Slip)]
    return vars(step) | {
        "compute": vars(step.compute),
        "working": vars(step.working),
        "slips": [[slip.id, vars(slip.step), slip.sentence] for slip in slips],
        "code": step.code and _of_code(step.code),
    }


def _step(data: Data) -> Step:
    rules: Data = {
        "compute": Arithmetic(**data["compute"]),
        "working": Arithmetic(**data["working"]),
        "slips": tuple(Slip(id, Arithmetic(**rule), said) for id, rule, said in data["slips"]),
        "code": data["code"] and _code(data["code"]),
    }
    return Step(**data | rules)


def _of_code(code: InCode) -> Data:
    encoder = Encoder()
    tree = encoder.encode(code.arguments())
    return vars(code) | {"arguments": [tree, encoder.body.hex()]}


def _code(data: Data) -> InCode:
    tree, body = data["arguments"]
    arguments = always(decode(tree, bytes.fromhex(body)))
    return InCode(data["function"], arguments, data["part"], data["entry"])


def _of_numbers(quantities: Quantities) -> Data:
    return {
        name: np.asarray(exactly(value)).astype(str).tolist() for name, value in quantities.items()
    }


def _numbers(data: Data) -> Quantities:
    as_fractions = np.frompyfunc(Fraction, 1, 1)
    return {name: as_fractions(np.array(texts, dtype=object)) for name, texts in data.items()}
