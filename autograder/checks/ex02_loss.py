from gradkit.judge.draw import Draw
from gradkit.judge.spec import Args, Case, Spec, close, expect, solved
from regression.formulas import loss as formulas
from regression.inputs import BY_HAND, grows_as_a_square, problem, worked_steps


def model(draw: Draw) -> Args:
    return draw.table(), draw.array(draw.n), draw.number()


def fitted(draw: Draw) -> Args:
    """Far from 0 the model fits, so that the errors are far smaller than the values."""
    X, y, w, b = problem(draw)
    if not (offset := draw.style.offset):
        return X, y, w, b
    return X, solved.predict(X, w - offset, 0) + (y - offset), w - offset, b - offset


predict = Spec(formulas.predict, model).with_usual_checks(harsh=True)
predict.example(BY_HAND, *((e.X, s.w, s.b) for e, s in worked_steps()))

loss = Spec(formulas.loss, fitted).with_usual_checks(harsh=True)
loss.example(BY_HAND, *((e.X, e.y, s.w, s.b) for e, s in worked_steps()))


@predict.check(points=1, for_any_input=True)
def weights_act_on_their_features(draw: Draw) -> Case:
    """changing the features moves each prediction by the weighted change"""
    X, w, b = model(draw)
    change = solved.predict(X, w, 0)

    def verify(before: float, after: float) -> None:
        expect(close(after - before, change), "does not follow the features")

    return Case([(X, w, b), (2 * X, w, b)], verify)


@loss.check(points=2, for_any_input=True)
def loss_is_quadratic(draw: Draw) -> Case:
    """doubling every miss makes the loss four times as large"""
    X, y, w, b = problem(draw)
    return grows_as_a_square((X, y, w, b), (X, 2 * y, 2 * w, 2 * b))


@loss.check(points=1, for_any_input=True)
def perfect_fit(draw: Draw) -> Case:
    """is 0 for a perfect fit, and more for any other"""
    X, w, b = model(draw)
    y = solved.predict(X, w, b)

    def verify(perfect: float, missed: float) -> None:
        expect(close(perfect, 0) and missed > 0, "is not smallest at a perfect fit")

    return Case([(X, y, w, b), (X, y + 1, w, b)], verify)
