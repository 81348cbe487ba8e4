"""A lesson's text becomes blocks, typeset formulas, and safe HTML."""

import pytest

from gradkit.kit.lessons import Experiment, Lesson, Picture
from gradkit.kit.typesetting import latex, with_latex
from gradkit.pages.building import Pages
from gradkit.pages.prose import html_of
from gradkit.run.experiment import needed_before
from small_kit import GAPS
from small_kits import kit_of

FILES = {"exercises/a.html", "handcalc/b.html", "data/c.png"}


def html(markdown):
    return html_of(markdown, "exercises", FILES)


@pytest.mark.parametrize(
    ("plain", "typeset"),
    [
        ("L = (Σ r²) / (2·m)", r"L=\frac{\sum\,r^{2}}{2\cdotm}"),
        ("dw = (Xᵀ·r) / m + λ·w", r"\text{dw}=\frac{X^{T}\cdotr}{m}+λ\cdotw"),
        ("√(2 / (n + 1))", r"\sqrt{\frac{2}{n+1}}"),
        ("e^(−k·t) − xᵢⱼ", r"e^{{-}k\cdott}-x_{ij}"),
        ("a / b, c", r"\frac{a}{b},\,c"),
        ("f(x) / 2", r"\frac{f(x)}{2}"),
        ("(a + b", "(a+b"),
        ("ŷ ≠ y", r"\hat{y}\neq\,y"),
        ("a = 1\nb ← 2", r"\begin{aligned}a&{}=1\\b&{}\leftarrow2\end{aligned}"),
        (r"\frac{a}{b} / c", r"\frac{a}{b}/c"),
    ],
)
def test_a_plain_formula_is_typeset(plain, typeset):
    assert latex(plain, is_display=True).replace(" ", "").replace(r"\,", "") == typeset.replace(
        r"\,", ""
    )


def test_prices_and_code_are_not_formulas():
    text = "It costs $5 or $6. Type `$a·b$`.\n\n```\n$$ a / b $$\n```\n"
    assert with_latex(text) == text.replace("$5 or $6", r"\$5 or \$6")
    assert "<math" not in html(text)
    assert "<mfrac>" in html("$$\na / b\n$$") and "<mfrac>" not in html("so $a / b$ is")


def test_a_bar_in_a_formula_does_not_end_a_tables_cell():
    page = html("| a | b |\n| - | - |\n| $|x| = 1$ | kept |")
    assert page.count("<math") == 1 and "<td>kept</td>" in page


def test_text_stays_text():
    page = html(r"<script>a</script> $\text{<img src=x>}$ $a<b$ [x](javascript:alert(1))")
    assert not any(tag in page for tag in ("<script", "<img", "<a "))


def test_links_lead_to_pages_and_pictures_come_from_no_other_host():
    page = html(
        "[a](../solutions/a.py) [b](../handcalc/b.md) [gone](z.py) "
        "![c](../data/c.png) ![far](https://example.com/d.png)"
    )
    assert (
        '<a href="a.html">a</a> <a href="../handcalc/b.html">b</a> <a data-missing="z.py">' in page
    )
    assert page.count("<img") == 1 and '<img src="../data/c.png"' in page


def test_a_lesson_is_cut_into_text_experiments_and_pictures():
    text = (
        "One\n\n    >>> for a in 'b':\n    ...     print(a)\n    b\n\n"
        "![Look\nhere.](figure:bowl)\n\n```python\nc = 1\n```\n\n```pycon\n>>> 2\n2\n```\n"
    )
    assert Lesson("a", "A", text).blocks == [
        "One\n\n",
        Experiment("for a in 'b':\n    print(a)", "b"),
        Picture("bowl", "Look here."),
        "\n\n```python\nc = 1\n```\n\n",
        Experiment("2", "2"),
    ]


def test_earlier_experiments_run_only_for_one_that_needs_them():
    assert needed_before("print(a)", ["a = 1"]) == ["a = 1"]
    assert needed_before("a = 2\nprint(a)", ["a = 1"]) == []


def test_an_author_is_told_of_dead_links_and_broken_formulas(tmp_path):
    page = r"[a](b.md) [fine](../exercises/week.py) $\frc{1}{2}$ $\frac{1}{2$ $\frac{1}{2}$"
    kit = kit_of(tmp_path, {"solutions/week.py": GAPS, "reading/a.md": page})
    flaws = [flaw.split()[3] for flaw in Pages(kit, is_static=True).flaws()]
    assert flaws == ["b.md", r"\frc{1}{2}", r"\frac{1}{2"]
