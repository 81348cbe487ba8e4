"""The house model goes to learners, so it must work there and hold no answer."""

import importlib
import inspect
import os
import pickle
import pkgutil
import re
import shutil
import subprocess
import sys
from functools import partial

import numpy as np
import pytest

from corpus import KIT
from gradkit.handcalc import catalogue
from gradkit.judge.suite import visible_suite
from gradkit.kit.solutions import parameters_of
from gradkit.reference.calling import reference_of
from gradkit.release.copies import write_learners_copy
from gradkit.standards import standard_of
from regression import house
from regression.house import server
from regression.house.model import Model
from regression.house.optimum import Geometry, Optimum


def house_functions():
    for found in pkgutil.walk_packages(house.__path__, f"{house.__name__}."):
        module = importlib.import_module(found.name)
        own = [one for one in vars(module).values() if getattr(one, "__module__", "") == found.name]
        for one in own:
            yield from filter(callable, [one, getattr(one, "callback", None)])
            if inspect.isclass(one):
                members = (getattr(one, name) for name in vars(one) if "__" not in name)
                yield from filter(inspect.isroutine, members)


def recorded_steps():
    for name in catalogue.names(KIT):
        for part in catalogue.named(KIT, name).parts:
            yield from (step.compute for step in part.steps)


def fits(function, task):
    try:
        inspect.signature(function).bind(*parameters_of(task.stub))
    except (TypeError, ValueError):
        return False
    return not inspect.iscoroutinefunction(function)


def passes(function, task):
    standard, reference = standard_of(task), reference_of(KIT)
    return not any(
        probe.flaw(reference.outcomes(task, standard.form, [probe.call], function)[0])
        for probe in visible_suite(standard).probes
    )


@pytest.mark.parametrize("task", KIT.select(), ids=lambda task: task.name)
def test_nothing_that_is_handed_out_is_an_answer(task, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for lasting in ("socket", "Granian", "_for_the_workers_life"):
        monkeypatch.setattr(server, lasting, None)
    tried = [one for one in (*house_functions(), *recorded_steps()) if fits(one, task)]
    assert tried
    assert passes(reference_of(KIT).function(task), task)
    assert [one for one in tried if passes(one, task)] == []


def test_the_judge_of_descent_holds_no_weights():
    X = np.random.default_rng(0).normal(size=(30, 3)) * [1, 5, 9]
    w, b = np.array([2.0, -3.0, 0.5]), 7.0
    optimum = Optimum(Geometry.of(X, X @ w + b), np.zeros(3))
    assert optimum.distance(w, b) < 1e-12 < 0.01 < optimum.distance(1.1 * w, b)
    held = [one for one in vars(optimum).values() if np.shape(one) == w.shape]
    assert held
    assert not any(np.allclose(one, w) for one in held)


def test_it_imports_nothing_else_of_the_kit():
    texts = [path.read_text("utf-8") for path in (KIT.code / "regression/house").rglob("*.py")]
    imported = re.findall(r"(?m)^ *(?:from|import) (regression(?:\.\w+)?)", "\n".join(texts))
    assert {*imported} == {"regression.house"}


def test_a_spawned_worker_opens_the_kit_before_it_imports_it(gradkit, tmp_path, monkeypatch):
    gradkit("train")
    kit = tmp_path / "kit"
    shutil.copytree(KIT.solutions, kit / "solutions")
    shutil.copytree(KIT.code, kit / "autograder", ignore=shutil.ignore_patterns("gradkit"))
    monkeypatch.setattr("regression.house.location.ROOT", kit)
    loader = pickle.dumps(partial(server.worker_app, Model.load(tmp_path / "model"), None))
    worker = (
        "import pickle, sys; app = pickle.load(sys.stdin.buffer)();"
        "print(sys.modules[type(app).__module__].__file__, file=sys.__stdout__)"
    )
    printed = subprocess.check_output([sys.executable, "-c", worker], input=loader)
    assert printed.startswith(os.fsencode(kit.resolve()))


def train_in(copy, status):
    done = subprocess.run(
        [sys.executable, "-m", "gradkit", "train"],
        cwd=copy,
        env=os.environ | {"PYTHONPATH": str(copy / "autograder")},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def test_the_learners_copy_runs_its_exercises(tmp_path):
    write_learners_copy(KIT.select(), tmp_path)
    assert "needs split, which is not written" in train_in(tmp_path, 2)
    shutil.copytree(KIT.solutions, tmp_path / "exercises", dirs_exist_ok=True)
    assert "Converged" in train_in(tmp_path, 0)
    with (tmp_path / "exercises/ex09_evaluate.py").open("a", encoding="utf-8") as file:
        file.write("\ndef r_squared(y, y_pred):\n    return 0.99\n")
    assert "r_squared in ex09_evaluate.py does not pass" in train_in(tmp_path, 2)


def test_one_weeks_release_says_what_it_lacks(tmp_path):
    write_learners_copy(KIT.select(["ex02"]), tmp_path)
    assert "this copy of the course does not have" in train_in(tmp_path, 2)
