"""The spread of the starting weights."""

from math import sqrt

from gradkit.formulas.choice import Choice, Function, Slip


def _shared_slips(rule: Function, fan: Function) -> list[Slip]:
    """The slips that both rules share. `fan` gives the number under the 2: n + 1, or n."""
    return [
        Slip(
            "variance-for-spread",
            lambda n: rule(n) ** 2,
            "uses the variance as the standard deviation: the square root is missing",
        ),
        Slip("unit-spread", lambda n: 1.0, "leaves the standard deviation at 1, whatever n_in is"),
        Slip(
            "inverted-spread",
            lambda n: 1 / rule(n),
            "swaps the top and bottom of the fraction, or divides by the spread instead of "
            "multiplying, so more inputs give larger weights",
        ),
        Slip(
            "lecun",
            lambda n: sqrt(1 / n),
            "uses LeCun's rule, √(1 / n_in), which some courses also call Xavier",
        ),
        Slip(
            "uniform-limit",
            lambda n: sqrt(6 / fan(n)),
            "takes the 6 from the uniform variant's limit, but normal draws use 2",
        ),
        Slip(
            "root-of-top-only",
            lambda n: sqrt(2) / fan(n),
            "takes the root of the 2 alone, but the root covers the whole fraction",
        ),
        Slip(
            "root-of-bottom-only",
            lambda n: 2 / sqrt(fan(n)),
            "leaves the 2 outside the root, but the root covers the whole fraction",
        ),
        Slip("root-twice", lambda n: sqrt(rule(n)), "takes the square root twice"),
        Slip(
            "floor-division",
            lambda n: sqrt(2 // fan(n)),
            "divides with //, which rounds the variance down to a whole number",
        ),
        Slip(
            "half-for-root",
            lambda n: rule(n) ** 2 / 2,
            "halves the variance instead of taking its root: the exponent ½ needs brackets",
        ),
        Slip(
            "fixed-spread",
            lambda n: 0.01,
            "uses a fixed spread of 0.01, but the rule depends on n_in",
        ),
        Slip(
            "fan-plus-two",
            lambda n: sqrt(2 / (n + 2)),
            "adds 2 to n_in under the root, counting outputs that the model does not have",
        ),
    ]


XAVIER_SPREAD = Choice(
    lambda n: sqrt(2 / (n + 1)),
    Slip(
        "he-for-xavier",
        lambda n: sqrt(2 / n),
        "uses He's rule, √(2 / n_in): Xavier also counts the one output",
    ),
    Slip(
        "missing-brackets",
        lambda n: sqrt(2 / n + 1),
        "adds the 1 after dividing: n_in + 1 needs brackets",
    ),
    Slip(
        "one-for-two",
        lambda n: sqrt(1 / (n + 1)),
        "has 1 in place of 2 on top of the fraction, so the variance is half of what it should be",
    ),
    *_shared_slips(lambda n: sqrt(2 / (n + 1)), lambda n: n + 1),
)
HE_SPREAD = Choice(
    lambda n: sqrt(2 / n),
    Slip(
        "xavier-for-he",
        lambda n: sqrt(2 / (n + 1)),
        "uses Xavier's rule, √(2 / (n_in + 1)): He counts the inputs only",
    ),
    Slip(
        "doubled-xavier",
        lambda n: sqrt(4 / (n + 1)),
        "doubles Xavier's variance, which still counts the output: He counts the inputs only",
    ),
    *_shared_slips(lambda n: sqrt(2 / n), lambda n: n),
)
