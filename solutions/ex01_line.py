"""# Fit a line

You know the area and the price of a few homes. What should another home cost? Draw each known home
as a point, with its area x across and its price y up. Then find the line that passes closest to the
points, and read the new price from the line.

In this lesson you teach the computer to find that line. The plan has three parts, and the whole
course follows it:

1. Measure how wrong a line is, with one number.
2. Find out which way to move the line, so that this number falls.
3. Move the line a little that way, many times.

If NumPy is new to you, first read [NumPy from zero](../reading/numpy.md).

## How wrong is a line?

A line is $w·x + b$. The **weight** w says how steep it is. The **bias** b is its height at x = 0.
The line's height at a point's x is its **prediction** for that point.

The **error** of a point is the prediction minus the true y. The **loss** turns all the errors into
one number. A good line has a small loss.

![Each grey stick is an error. Here b stays at 0. Move w until the sticks are short. The second
picture shows the loss for every w. It has the shape of a bowl, and the best line is at the
bottom.](figure:errors)

Take two points, (1, 3) and (2, 7), and the line with w = 2 and b = 0.

| x | y | Prediction | Error | Error² |
| --- | --- | --- | --- | --- |
| 1 | 3 | 2 | −1 | 1 |
| 2 | 7 | 4 | −3 | 9 |

The mean (the average) of the squares is (1 + 9) / 2 = 5. The loss is half of that: 2.5.

Here is the same work as a formula. There are m points, r is an error, and L is the loss. The sign Σ
says "add this up over all the points".

$$
r = w·x + b − y
L = (Σ r²) / (2·m)
$$

**Why square the errors?** Plain errors cancel. A line that is 10 too high at one point and 10 too
low at another would look perfect. A square is never negative, so nothing cancels.

Dropping the minus signs would also stop that. But squares make a smooth bowl with only one bottom,
and the bowl gets less steep near the bottom. So its slope tells you how close you are. Squares have
one weak side: a point that is far away counts very much.

**Why take half?** It only makes the next formula shorter.

## Which way is down?

Imagine that you stand inside the bowl, in fog. You cannot see the bottom, but you can feel the
slope under your feet. So you take a small step downhill, and feel again.

You can change two numbers, so there are two slopes. The slope **dw** says how fast the loss grows
when w grows. The slope **db** says the same for b. Together they are the **gradient**. The gradient
points uphill, so you go the opposite way.

![The second picture shows the bowl from above, like a map. The loss is the same all along one ring.
Each point on the map is one line. Move w and b a little in the direction of the arrow, again and
again, until you reach the centre.](figure:bowl)

For our two points, multiply each error by its x, and take the mean: dw = (−1·1 − 3·2) / 2 = −3.5.
Then take the mean of the errors alone: db = (−1 − 3) / 2 = −2. Both slopes are negative, so the
loss falls if w and b grow. That makes sense, because the line was too low.

$$
dw = ∂L / ∂w = (Σ r·x) / m
db = ∂L / ∂b = (Σ r) / m
$$

∂L/∂w is the derivative of L when w changes and b stays still. The formulas come from the chain
rule. The derivative of r²/2 is r times the derivative of r: the 2 and the half cancel. When w grows
by 1, r grows by x. When b grows by 1, r grows by 1.

## Many small steps

Walking downhill like this is called **gradient descent**. The **learning rate** lr is a small
number that sets the size of a step.

![Move the slider to take more steps. The line moves toward the points while the path goes down the
bowl. The first steps are long, because the bowl is steep there.](figure:walk)

Take lr = 0.1 for our two points. Then w becomes 2 − 0.1·(−3.5) = 2.35, and b becomes 0 − 0.1·(−2) =
0.2. In one step, the loss falls from 2.5 to 1.15.

$$
w ← w − lr·dw
b ← b − lr·db
$$

Read the arrow as "becomes". Find both slopes before you change w or b. If you change w first, db
will belong to a different line.

Before you write code, take [two steps on paper](../handcalc/line.md). The paper sheets call each
step of descent an iteration.

## The NumPy that you need

An **array** holds one number for each point. Arithmetic on an array works on all its numbers at
once, so you need no loop. This is an experiment. Change a number in it, and run it again.

    >>> a = np.array([1, 2, 6])
    >>> print(10 * a + 1)
    [11 21 61]
    >>> print(a * a, a**2)
    [ 1  4 36] [ 1  4 36]
    >>> print(len(a), np.sum(a), np.mean(a))
    3 9 3.0

| Maths | Python |
| --- | --- |
| a square | `** 2` (the sign `^` does something else) |
| · and − | `*` and `-` |
| Σ | `np.sum` |
| Σ divided by m | `np.mean` |
| m | `len` |
| ← | `=` |
| repeat a step 5 times | `for step in range(5):`, and then the step's lines, indented |

Python works from left to right. To divide by a product, put the product in brackets:

    >>> m = 5
    >>> print(30 / (2 * m), 30 / 2 * m)
    3.0 75.0

## Your turn

Write `line_loss`, `line_gradient` and `fit_line`, and check each function when you have written it.
If it is wrong, the check tells you why. If you are stuck, ask for a hint. The pictures also draw
the results of your functions, in pink. Four rules hold in every lesson:

- Return exactly what the formula gives. Do not round it.
- Do not change the arrays that your function is given.
- Expect any input that the function's description allows, such as integers or only one point.
- Do the work yourself. Do not call a library that fits the line for you.

The [syllabus](../reading/syllabus.md) has all the rules. The [glossary](../reading/glossary.md)
explains the new words.

## Try it

When your functions work, watch the loss fall. The best line for these points is 2.1·x + 0.7, and
its loss is 0.19.

    >>> x, y = np.array([1, 2, 3, 4, 5]), np.array([3, 5, 6, 10, 11])
    >>> for steps in (0, 1, 10, 1000):
    ...     w, b = fit_line(x, y, 0.01, steps)
    ...     print(f"steps {steps}: loss {line_loss(x, y, w, b):.3g}")
    steps 0: loss 29.1
    steps 1: loss 22.7
    steps 10: loss 2.52
    steps 1000: loss 0.19

Change the rate from 0.01 to 0.1, and run it again. Then try 0.2.
[Lesson 7](../exercises/ex07_descent.py) explains what you see.
"""

import numpy as np


def line_loss(x: np.ndarray, y: np.ndarray, w: float, b: float) -> float:
    """The loss of the line w·x + b, as one number: Σ(w·x + b − y)² / (2·m).

    `x` and `y` have shape (m,) and may hold integers. m may be 1. `w` and
    `b` are numbers.

    >>> x, y = np.array([1, 2]), np.array([3, 7])
    >>> print(f"{line_loss(x, y, 2, 0):.2f}")  # the errors are -1 and -3: (1 + 9) / 4
    2.50
    """
    ### BEGIN SOLUTION
    errors = w * x + b - y
    return float(np.mean(errors**2) / 2)
    ### END SOLUTION


def line_gradient(x: np.ndarray, y: np.ndarray, w: float, b: float) -> tuple[float, float]:
    """The slopes `(dw, db)` of `line_loss` at w and b: two numbers, with dw
    first.

    With the errors r = w·x + b − y, they are dw = (Σ r·x) / m and
    db = (Σ r) / m. The arguments are the same as for `line_loss`.

    >>> dw, db = line_gradient(np.array([1, 2]), np.array([3, 7]), 2, 0)
    >>> print(f"{dw:.2f} {db:.2f}")
    -3.50 -2.00
    """
    ### BEGIN SOLUTION
    errors = w * x + b - y
    return float(np.mean(errors * x)), float(np.mean(errors))
    ### END SOLUTION


def fit_line(x: np.ndarray, y: np.ndarray, lr: float, steps: int) -> tuple[float, float]:
    """The numbers `(w, b)` after exactly `steps` steps of gradient descent.

    Start from w = 0 and b = 0. In each step, first find both slopes. Then
    move w and b downhill, at the rate `lr`. Never stop early. `steps` may
    be 0, which gives (0, 0).

    >>> x, y = np.array([1, 2, 3, 4, 5]), np.array([3, 5, 6, 10, 11])
    >>> w, b = fit_line(x, y, 0.01, 1)
    >>> print(f"{w:.4f} {b:.4f}")
    0.2520 0.0700
    >>> w, b = fit_line(x, y, 0.01, 1000)
    >>> print(f"{w:.4f} {b:.4f}")
    2.1056 0.6798
    """
    ### BEGIN SOLUTION
    w, b = 0.0, 0.0
    for _ in range(steps):
        dw, db = line_gradient(x, y, w, b)
        w = w - lr * dw
        b = b - lr * db
    return w, b
    ### END SOLUTION
