"""The course's calculations on paper. Learners get a recording of them, and never this code."""

from gradkit.handcalc.steps import WorkedExamples
from regression.worked.iterations import LINE, PLAIN, WITH_DECAY, WITH_L2
from regression.worked.scaling import SCALING
from regression.worked.slope import SLOPE

EXAMPLES = WorkedExamples(
    (LINE, PLAIN, SLOPE, WITH_DECAY, WITH_L2, SCALING),
    usual=PLAIN.name,
    advice="Work two iterations by hand before you write the code.",
)
