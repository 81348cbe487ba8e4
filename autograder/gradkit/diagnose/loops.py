"""The tip for right code that loops in Python."""

from gradkit.judge.draw import Draw, Style
from gradkit.judge.spec import Spec
from gradkit.run.calls import Call
from gradkit.run.session import Session, Target

LARGE = Style(1000, 8)
WORTH_A_TIP = 3


def vectorising_tip(session: Session, spec: Spec, target: Target) -> str:
    if spec.inputs is None or spec.loops is None or session.facts[spec.name].loops <= spec.loops:
        return ""
    style = Style(1, LARGE.m) if spec.params[0] == "w" else LARGE
    slowdown = session.slowdown(target, Call(spec.inputs(Draw(style, "tip"))), spec.formula)
    if not WORTH_A_TIP <= slowdown < float("inf"):
        return ""
    return (
        f"{spec.name} is right, and loops in Python: on {LARGE.m:,} entries it took "
        f"{slowdown:,.0f} times as long as NumPy working on whole arrays."
    )
