"""Numbers in the prose, which no doctest covers, computed afresh.

Each function below is named after a page, and yields phrases that the page must hold.
"""

import json
import re
from types import SimpleNamespace

import numpy as np
import pytest
from click.testing import CliRunner

from corpus import KIT
from gradkit.judge.draw import Draw, Style
from gradkit.kit.code import checks_of
from regression.house.commands import monitor, predict, train
from regression.house.location import HOUSE_DATA

TWO = np.array([1, 2]), np.array([3, 7])
THREE = np.array([[1, 2], [2, 0], [3, 1]]), np.array([4, 3, 8])
START = np.array([1, -0.5]), 0.5
QUOTED = {}


def page(phrases):
    QUOTED[phrases.__name__] = phrases
    return phrases


def cells(*values):
    return "| " + " | ".join(f"{value:g}" for value in values) + " |"


def listed(values):
    return ", ".join(f"{value:g}" for value in values)


def curvatures(X):
    A = np.column_stack([X, np.ones(len(X))])
    return np.linalg.eigvalsh(A.T @ A / len(X))


def scaled(c, fit):
    return c.apply_scale(c.X, *fit(c.X))


def run(command, words):
    result = CliRunner().invoke(command.command, words.split())
    assert result.exit_code == 0, result.output
    return result.stdout


@page
def ex01_line(c):
    for x, y in zip(*TWO, strict=True):
        yield cells(x, y, 2 * x, 2 * x - y, (2 * x - y) ** 2)
    dw, db = c.line_gradient(*TWO, 2, 0)
    yield f"/ 2 = {dw:g}. Then take the mean of the errors alone: db = (-1 - 3) / 2 = {db:g}."
    w, b = 2 - 0.1 * dw, -0.1 * db
    yield f"2 - 0.1·({dw:g}) = {w:g}, and b becomes 0 - 0.1·({db:g}) = {b:g}."
    yield f"falls from {c.line_loss(*TWO, 2, 0):g} to {c.line_loss(*TWO, w, b):.2f}."
    fit = c.least_squares(np.arange(1, 6), np.array([3, 5, 6, 10, 11]))
    yield f"is {fit.w[0]:.1f}·x + {fit.b:.1f}, and its loss is {np.mean(fit.residuals**2) / 2:.2f}"
    yield "Change the rate from 0.01 to 0.1"


@page
def ex02_loss(c):
    X, y = THREE
    for (first, second), p in zip(X, c.predict(X, *START), strict=True):
        yield f"{first}·1 + {second}·(-0.5) + 0.5 | {p:g} |"
    r = c.predict(X, *START) - y
    yield "errors are {:g}, {:g} and {:g}.".format(*r)
    yield f"{r @ r:g} / (2·3) = {c.loss(X, y, *START):g}."


@page
def ex03_gradient(c):
    X, y = THREE
    for row, r in zip(X, c.predict(X, *START) - y, strict=True):
        yield f"| {listed(row)} {cells(r, *(r * row + 0))}"
    dw, db = c.gradient(X, y, *START)
    yield f"**Mean** {cells(db, *dw)}"
    yield f"3.5² = {3.5**2} and 2.5² = {2.5**2}."
    yield f"/ 1 = {c.numerical_gradient(lambda t: t[0] ** 2, np.array([3]), 0.5)[0]:g}."


@page
def ex04_init(c):
    for rule, divisor in ((c.xavier_init, 5), (c.he_init, 4)):
        sigma = rule(4, np.random.default_rng(0))[0] / np.random.default_rng(0).normal()
        yield f"| 2 / {divisor} | {sigma:.3f} |"
    yield "within 0.1 of"


@page
def ex05_decay(c):
    yield f"| Rate {cells(*(c.decayed_rate(0.1, np.log(2), t) for t in range(4)))}"
    yield f"e is about {np.e:.3f}"
    yield f"ln 2, about {np.log(2):.3f}"
    yield "from 0.1 to 0.001 in 1,000 steps"
    yield f"k = {np.log(100):.3f} / 1000 = {c.decay_constant(0.1, 0.001, 1000):.6f}"
    yield f"never passes {sum(c.decayed_rate(0.1, np.log(2), t) for t in range(99)):g}."
    fuel = sum(c.decayed_rate(0.1, 0.005, t) for t in range(1000))
    yield f"k = 0.005 for 1,000 steps. Those rates add up to about {fuel:.0f}."


@page
def ex06_l2(c):
    yield f"0.05·25 = {c.l2_penalty(np.array([3, -4]), 0.1):g}"
    yield "λ = 0.1, the slopes are {:g} and {:g}".format(*c.l2_gradient(np.array([3, -4]), 0.1))


@page
def ex07_descent(c):
    dw, db = c.gradient(*THREE, *START)
    w, b, _ = c.gradient_descent(*THREE, *START, 0.1, 0, 1)
    yield from map(cells, (*START[0], START[1]), (*dw, db), (*w, b))
    losses = c.gradient_descent(*THREE, *START, 0.1, 0, 2)[2]
    yield f"You record the loss, {losses[0]:g}."
    yield f"records a loss of {losses[1]:.2f}."
    for rate in (0.1, 1.5, 3):
        yield f"| {rate} | {listed((1 - rate) ** np.arange(4))} |"
    line, raw, zscore = (2 / curvatures(X)[-1] for X in (range(1, 6), c.X, scaled(c, c.fit_zscore)))
    yield f"the limit is {line:.3f}. For the house data it is {raw:.6f}."
    yield f"it is {zscore:.2f}."


@page
def ex08_prepare(c):
    yield f"0.28, we want {10 * 0.28:g} test rows, which rounds to {round(10 * 0.28)}."
    column = np.array([[1], [4], [7]])
    for fit in (c.fit_minmax, c.fit_zscore):
        result = c.apply_scale(column, *fit(column))[:, 0]
        yield f"{fit(column)[1][0]:.4g} | {listed(result.round(2))} |"
    yield "a new value such as 0.2"
    yield "lr0 = 0.1, k = 0.005 and 1,000 steps"

    minmax, zscore = scaled(c, c.fit_minmax), scaled(c, c.fit_zscore)
    curve = c.gradient_descent(minmax, c.y, np.zeros(4), 0.0, 0.1, 0.005, 10_000)[2]
    assert (np.diff(curve[:1000]) < 0).all()
    assert curve[900] - curve[999] < 0.01 * curve[999]
    yield f"a loss of {curve[999]:,.0f}. Ten times as many steps only reach {curve[-1]:,.0f}."
    reached = c.gradient_descent(zscore, c.y, np.zeros(4), 0.0, 0.1, 0.005, 1000)[2][-1]
    assert reached == pytest.approx(np.mean(c.least_squares(c.X, c.y).residuals ** 2) / 2)
    yield f"reach {reached:,.0f}, the lowest loss"
    assert np.exp(-20 * curvatures(minmax)[0]) == pytest.approx(0.5, abs=0.02)
    yield f"c = {curvatures(minmax)[0]:.3f}, so about half"
    yield f"the smallest is c = {curvatures(zscore)[0]:.2f}"


@page
def ex09_evaluate(c):
    yield "Is a loss of 4,000 good or bad?"
    yield f"400 - 350 = {c.residuals(np.array([400]), np.array([350]))[0]}."
    yield f"R² = 1 - 1 / 2 = {c.r_squared(np.array([1, 2, 3]), np.array([1, 2, 4])):g}."
    fit = c.least_squares(c.X, c.y)
    assert fit.r2 == pytest.approx(np.corrcoef(c.y, c.y - fit.residuals)[0, 1] ** 2)
    yield "R² is the square of the correlation between y and p"
    w, b = c.unscale(np.array([200]), 520, np.array([100]), np.array([40]))
    yield f"The real weight is {w[0]:g}, and the real bias is {b:g}."


@page
def ex10_house(c):
    fit, rng = c.least_squares(c.X, c.y), np.random.default_rng(0)
    yield f"holds {len(c.y)} sales"
    yield f"R² near {fit.r2:.2f}, and a weight for area near {fit.w[0]:.1f}."
    yield "units of 10,000 yuan"
    yield f"If w₁ is 4.5, then 10 m² more add 45 units, or {45 * 10_000:,} yuan"
    scores = [c.train_house_model(c.sales, "price", 0.2, rng).r2_test for _ in range(30)]
    yield f"changes by about {np.std(scores):.2f}"
    yield "between about 0.25 and 2.5. - **The rate.**"
    yield f"2 / 2.5 = {2 / 2.5}. Stay well under it: take a rate of 0.4 or less."
    yield f"c = 0.25 and S = 40, that is {np.exp(-0.25 * 40):.5f}."


@page
def ex11_features(c):
    for floor in (11, 12, 30):
        yield cells(floor, *c.floor_bands(np.array([floor]))[0])
    for area in (100, 200):
        low, high = c.add_square(np.array([[area], [area + 1]]), 0) @ [1, 0.01]
        yield f"from {area} to {area + 1} m² adds about {high - low:.0f}"
    yield "area² has the weight 0.01"
    assert (np.array([50_000], dtype=np.int32) ** 2)[0] < 0
    yield "With 32 bits, 50,000² comes out negative"
    q1, q3 = np.percentile([1, 2, 3, 4, 50], [25, 75])
    yield f"Q1 = {q1:g} and Q3 = {q3:g}, so the IQR is {q3 - q1:g}. Go 1.5 times"
    yield f"= {q1 - 1.5 * (q3 - q1):g} and 4 + 3 = {q3 + 1.5 * (q3 - q1):g}"


@page
def ex12_normal(c):
    A = c.add_ones(TWO[0][:, None])
    for (first, second), total in zip(A.T @ A, A.T @ TWO[1], strict=True):
        yield f"{first:g}·b + {second:g}·w = {total:g}"
    w, b = c.normal_equation(TWO[0][:, None], TWO[1])
    yield f"The solution is b = {b:g} and w = {w[0]:g}."


@page
def ex13_condense(c):
    mean, covariance = c.mean_and_covariance(np.array([[1], [3]]), np.array([2, 8]))
    yield "The means are {:g} and {:g}.".format(*mean)
    yield f"| **x** {cells(*covariance[0])} | **y** {cells(*covariance[1])}"
    yield f"Their mean is {np.mean([7, 13]):g}, and their variance is {np.var([7, 13]):g}."


@page
def ex14_monitor(c):
    assert c.drift_alarm(np.array([100, 100]), np.array([[110, 80]])).tolist() == [False, True]
    yield "the limit is 0.15. So the mean may move by 15. A new mean of 110 is fine."
    assert c.residual_alarm(np.array([2, 2]), np.array([-5, 6, 1]))
    yield f"the median is {np.median([5, 6, 1]):g}. That is over 4"
    yield f"was 0.6 on its first day is always under {c.r_squared_alarm.__defaults__[1]}."


@page
def syllabus(c):
    minutes = [*map(int, re.findall(r"\| (\d+) \|", prose("syllabus")))]
    yield f"They take about {sum(minutes[1:11]) / 60:.0f} hours,"
    yield f"They take about {sum(minutes[11:15]) / 60:.0f} hours more"


@page
def pricing(c):
    model = json.loads(run(train, "--json"))
    weights = listed(np.round([*model["weights"].values()], 3))
    assert f"np.array([{weights}]), {model['intercept']:.3f}" in text_of("pricing")

    said = run(predict, "area=120 age=3 floor=24 orientation=9")
    yield re.sub(r"(\.\d)\d+", r"\1...", said).strip()
    yield f"10,000 yuan, so that is about {float(said.split()[1]) / 100:.1f} million"
    better = json.loads(run(train, "--floor-bands --square area --out better --json"))
    yield f"rises from {model['r2_test']:.2f} to {better['r2_test']:.2f}."
    heading, *lines = CliRunner().invoke(monitor.command, [str(HOUSE_DATA)]).stdout.splitlines()
    assert all(line.startswith("ok") for line in lines)
    yield " ".join(f"{heading} {lines[0]}".split())


def text_of(name):
    if name in KIT.exercises:
        return (KIT.solutions / f"{name}.py").read_text("utf-8").split('"""')[1]
    return (KIT.root / "reading" / f"{name}.md").read_text("utf-8")


def prose(name):
    return " ".join(re.sub(r"(?m)^    .*", "", text_of(name)).replace("−", "-").split())


def decimals(text):
    return {*re.findall(r"\d+[.,]\d+", re.sub(r"`[^`]+`(?!`)", "", text.replace("```", "")))}


@pytest.mark.parametrize("name", [*KIT.exercises, "syllabus", "pricing"])
def test_the_numbers_are_right(name, course, house, sales, least_squares, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    given = {"X": house[0], "y": house[1], "sales": sales, "least_squares": least_squares}
    phrases = [*QUOTED[name](SimpleNamespace(**vars(course), **given))]
    assert [phrase for phrase in phrases if phrase not in prose(name)] == []
    assert decimals(prose(name)) - decimals(" ".join(phrases)) == set()


def test_the_house_model_follows_its_lessons_advice(modules, sales, monkeypatch):
    lesson, calls = modules["ex10_house"], []
    descend = lesson.gradient_descent
    monkeypatch.setattr(lesson, "gradient_descent", lambda *a: calls.append(a) or descend(*a))
    lesson.train_house_model(sales, "price", 0.2, np.random.default_rng(0))
    ((X, *_, lr0, k, steps),) = calls
    assert lr0 <= 0.4
    assert np.sum(lr0 * np.exp(-k * np.arange(steps))) >= 40
    assert 0.25 < curvatures(X)[0] < curvatures(X)[-1] < 2.5


@pytest.mark.parametrize("style", [Style(80, 3), Style(150, 6), Style(210, 2, harsh=True)])
def test_the_checks_tables_have_the_curvatures_that_the_lesson_says(course, style):
    for key in "abcdefghij":
        table, target, *_ = checks_of(KIT, "ex10_house").sales(Draw(style, key))
        X = np.column_stack([column for name, column in table.items() if name != target])
        X = course.fill_missing(X, course.fit_medians(X))
        found = curvatures(course.apply_scale(X, *course.fit_zscore(X)))
        assert 0.25 < found[0] < found[-1] < 2.5
