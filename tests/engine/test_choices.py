"""A formula makes a slip only where it is asked to."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from gradkit.formulas.choice import Choice, Slip, choices_made, slipping

TRIPLES = Slip("triples", lambda x: 3 * x, "triples")
SUBTRACTS = Slip("subtracts", lambda x: x - 1, "subtracts")
DOUBLE = Choice(lambda x: 2 * x, TRIPLES)
UNUSED = Choice(abs)
ADD_ONE = Choice(lambda x: x + 1, SUBTRACTS)


def formula(x):
    return DOUBLE(ADD_ONE(x))


def test_slips_add_up_and_end_with_their_block():
    with slipping([(DOUBLE, TRIPLES)]):
        with pytest.raises(TypeError), slipping([(ADD_ONE, SUBTRACTS)]):
            assert formula(6) == 15
            formula(None)
        assert formula(5) == 18
    assert formula(5) == 12


def test_another_thread_makes_no_slip():
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(formula, 5).result() == 12
        with slipping([(DOUBLE, TRIPLES)]):
            assert (formula(5), pool.submit(formula, 5).result()) == (18, 12)


def test_the_choices_made_come_in_the_order_of_their_definition():
    assert choices_made(lambda: formula(5)) == [DOUBLE, ADD_ONE]
