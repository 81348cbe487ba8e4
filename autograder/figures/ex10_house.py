from gradkit.figures import Dots, Guide, Panel, Scale, Slider, both, figure
from gradkit.values.kinds import Rng, Table
from regression.pictures import AREA, FEATURES, HOMES, PRICE, PRICES, ends, trend

SCALES = {
    "area": AREA,
    "age": Scale("age in years", 0, 42),
    "floor": Scale("floor", 0, 35),
    "orientation": Scale("orientation score", 0, 11),
}


def first_sales(count: int) -> Table:
    return Table(zip(FEATURES, HOMES[:count].T.copy(), strict=True), price=PRICES[:count].copy())


@figure(feature=Slider("feature", FEATURES))
def sales(feature: str) -> Panel:
    arrays = both.to_arrays(first_sales(150), "price")
    dots = Dots(arrays[0][:, FEATURES.index(feature)], arrays[1])
    return Panel(dots, title=f"Price against {feature}", x=SCALES[feature], y=PRICE)


@figure()
def trained() -> list[Panel]:
    model = both.train_house_model(first_sales(500), "price", 0.4, Rng(0))
    true, predicted = model[4], model[5]  # y_test and y_pred
    x = Scale("predicted price", 100, 1500)
    fit = Guide(ends(x), ends(x), "perfect"), Dots(predicted, true, "test rows")
    residuals = true - predicted
    misses = Dots(predicted, residuals, "test rows"), trend(predicted.right, residuals.right)
    return [
        Panel(*fit, title="True and predicted prices", x=x, y=Scale("true price", 100, 1700)),
        Panel(*misses, title="The residuals", x=x, y=Scale("residual", -300, 400)),
    ]
