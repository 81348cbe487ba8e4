"""New calls keep what the examples have in common, and still differ from them."""

import numpy as np
import pytest

from gradkit.judge.store import digest
from gradkit.standards import suites_of
from small_kits import kit_of

SOLUTION = '''import numpy as np

def task(a, b=None):
    """
    {examples}
    """
    ### BEGIN SOLUTION
    return {result}
    ### END SOLUTION
'''
WEIGHED = "float(np.ravel(a) @ np.cos(np.arange(np.size(a))))"
KEPT = {
    "sign": (["[1.5, 0.2, 7.0]"], lambda a: min(a) > 0),
    "whole numbers": (["[4, -2, 9]"], lambda a: {*map(type, a)} == {int}),
    "labels": (["np.array([1, -1, -1, 1, 1])"], lambda a: {*a} == {-1, 1}),
    "order": (["[1, 4, 4, 9]", "[0, 2, 7]"], lambda a: a == sorted(a)),
    "distinct values": (["[3, 9, 1, 4]"], lambda a: len({*a}) == len(a)),
    "a sum of 1": (["np.array([0.2, 0.5, 0.3])"], lambda a: np.isclose(a.sum(), 1)),
    "rows that sum to 1": (
        ["[[0.2, 0.8], [0.6, 0.4], [0.5, 0.5]]"],
        lambda a: np.allclose(np.sum(a, 1), 1),
    ),
    "symmetry": (["np.array([[2.0, 0.5], [0.5, 3.0]])"], lambda a: (a == a.T).all()),
    "a column of ones": (
        ["np.array([[1, 0.5], [1, 2.5], [1, -1.0]])"],
        lambda a: (a[:, 0] == 1).all(),
    ),
    "sizes that agree": (["[1.0, 2.5, 0.5], [7.0, 1.0, 2.0]"], lambda a, b: len(a) == len(b)),
    "the larger one": (["2.5, 7.0", "0.5, 1.5"], lambda a, b: a < b),
    "a count within a length": (["[5.0, 1.0, 3.5, 2.0], 2"], lambda a, b: 0 < b < len(a)),
    "pairs": (["(1.5, 4.0)"], lambda a: len(a) == 2),
}


def arguments(folder, calls, result):
    examples = "\n    ".join(f">>> task({call})" for call in calls)
    text = SOLUTION.format(examples=examples, result=result)
    (task,) = kit_of(folder, {"solutions/one.py": text}).select()
    suites = [suite for seed in "abc" for suite in suites_of(task, seed)]
    return [*{digest(p.call): p.call.args for suite in suites for p in suite.probes}.values()]


@pytest.mark.parametrize("trait", KEPT)
def test_what_the_examples_share_is_kept(tmp_path, trait):
    calls, holds = KEPT[trait]
    found = arguments(tmp_path, calls, WEIGHED)
    assert len(found) > 20
    assert [args for args in found if not holds(*args)] == []


def test_no_tie_decides_a_new_call_unless_one_decides_an_example(tmp_path):
    found = arguments(tmp_path, ["[3, 7, 3, 1, 5]"], "int(np.argmax(a))")
    assert len(found) > 20
    assert all(a.count(max(a)) == 1 for (a,) in found)


def test_the_solution_never_warns_on_a_new_call(tmp_path):
    found = arguments(tmp_path, ["np.array([2.0, -1.0, 0.5])"], "np.log(a.sum())")
    assert len(found) > 20
    assert all(a.sum() > 0 for (a,) in found)


TREE = "{'a': ['b', 'c'], 'b': ['a', 'd'], 'c': ['a'], 'd': ['b']}"


def test_a_graph_gets_other_edges_and_stays_a_tree(tmp_path):
    found = arguments(tmp_path, [TREE], "max(map(len, a.values()))")
    edges = {frozenset((one, to) for one in a for to in a[one]) for (a,) in found}
    assert len(edges) > 5
    assert all(edge[::-1] in one for one in edges for edge in one)
    assert all(len(one) == 2 * len(dict(one)) - 2 for one in edges)


@pytest.mark.parametrize(
    ("call", "result", "has_zeros"),
    [
        ("np.array([2.5, -1.5, 0.7])", WEIGHED, True),
        ("np.array([2.5, 1.5, 0.7])", WEIGHED, False),
        ("np.array([2.5, -1.5, 0.7])", "1 / a", False),
        ("np.array([2.5, -1.5, 0.7])", "np.where(a > 0, 1.0, a)", False),
        ("np.array([2.5, -1.5, 0.7])", "np.abs(a)", False),
    ],
)
def test_a_zero_is_tried_only_where_it_is_like_its_neighbours(tmp_path, call, result, has_zeros):
    assert any(0 in a for (a,) in arguments(tmp_path, [call], result)) == has_zeros
