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
    SheetStep,
    WorkedExamples,
    always,
)
from gradkit.values.codec import Encoder, decode

FILE = "worked-examples.json"
Data = dict[str, Any]


def as_json(examples: WorkedExamples, practice: Mapping[str, Sequence[Quantities]]) -> str:
    """`practice` has a stock of given numbers for each calculation."""
    stored = [_calculation_data(each, practice[each.name]) for each in examples.calculations]
    return json.dumps(vars(examples) | {"calculations": stored}, separators=(",", ":"))


def read(path: Path) -> WorkedExamples:
    try:
        data = json.loads(path.read_bytes())
        return WorkedExamples(
            **data | {"calculations": [*map(_read_calculation, data["calculations"])]}
        )
    except (ValueError, LookupError, TypeError) as error:
        raise UnusableInput(f"{path} is damaged. Get a new copy from your teacher.") from error


def _calculation_data(calculation: Calculation, practice: Sequence[Quantities]) -> Data:
    return {
        **{name: getattr(calculation, name) for name in ("name", "title", "introduction")},
        "exercises": calculation.exercises,
        "labels": dict(calculation.labels),
        "example": _numbers_data(calculation.example),
        "practice": [*map(_numbers_data, practice)],
        "parts": [
            [part.title, [*map(_step_data, part.steps)], _numbers_data(part.sets)]
            for part in calculation.parts
        ],
        "conclusion": calculation.conclusion(),
    }


def _read_calculation(data: Data) -> Calculation:
    parts = [
        Part(title, tuple(map(_read_step, steps)), _read_numbers(sets))
        for title, steps, sets in data["parts"]
    ]
    return Calculation(
        name=data["name"],
        title=data["title"],
        exercises=tuple(data["exercises"]),
        introduction=data["introduction"],
        example=_read_numbers(data["example"]),
        draw=lambda dice: _read_numbers(dice.pick(data["practice"])),
        parts=tuple(parts),
        conclusion=always(data["conclusion"]),
        is_easy=lambda worked: True,  # the stock holds only easy numbers
        labels=data["labels"],
    )


def _step_data(step: SheetStep) -> Data:
    slips = [slip for slip in step.slips if isinstance(slip, Slip)]
    return vars(step) | {
        "compute": vars(step.compute),
        "working": vars(step.working),
        "slips": [[slip.id, vars(slip.step), slip.sentence] for slip in slips],
        "code": step.code and _code_data(step.code),
    }


def _read_step(data: Data) -> SheetStep:
    rules: Data = {
        "compute": Arithmetic(**data["compute"]),
        "working": Arithmetic(**data["working"]),
        "slips": tuple(Slip(id, Arithmetic(**rule), said) for id, rule, said in data["slips"]),
        "code": data["code"] and _read_code(data["code"]),
    }
    return SheetStep(**data | rules)


def _code_data(code: InCode) -> Data:
    encoder = Encoder()
    tree = encoder.encode(code.arguments())
    return vars(code) | {"arguments": [tree, encoder.body.hex()]}


def _read_code(data: Data) -> InCode:
    tree, body = data["arguments"]
    arguments = always(decode(tree, bytes.fromhex(body)))
    return InCode(data["function"], arguments, data["part"], data["entry"])


def _numbers_data(quantities: Quantities) -> Data:
    return {
        name: np.asarray(exactly(value)).astype(str).tolist() for name, value in quantities.items()
    }


def _read_numbers(data: Data) -> Quantities:
    as_fractions = np.frompyfunc(Fraction, 1, 1)
    return {name: as_fractions(np.array(texts, dtype=object)) for name, texts in data.items()}
