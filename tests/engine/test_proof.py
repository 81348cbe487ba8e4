import pytest

from gradkit.checks import spec_of
from gradkit.formulas.choice import Choice, Slip
from gradkit.judge.spec import Spec
from gradkit.manifest import EXERCISES, TASKS
from gradkit.teacher import proof


@pytest.mark.parametrize("exercise", EXERCISES)
def test_each_stub_fails_each_solution_passes_and_each_slip_is_named(exercise):
    assert [found.text for found in proof.prove(EXERCISES[exercise].tasks) if not found.holds] == []


def test_a_slip_that_is_right_or_is_another_fails_the_proof(monkeypatch):
    step = Choice(
        lambda y, p: y - p,
        Slip("flipped", lambda y, p: p - y, "has the sign reversed"),
        Slip("negated", lambda y, p: -(y - p), "has a minus too many"),
        Slip("harmless", lambda y, p: -p + y, "adds in another order"),
    )

    def residuals(y, y_pred):
        return step(y, y_pred)

    task = TASKS["residuals"]
    spec = Spec(residuals, spec_of(task).inputs).with_usual_checks()
    monkeypatch.setattr(proof, "spec_of", lambda each: spec if each is task else spec_of(each))
    assert [found.text for found in proof.prove([task]) if not found.holds] == [
        "residuals: negated is taken for flipped: no input tells the two apart",
        "residuals: harmless passes every visible check: add one whose inputs show it",
    ]
