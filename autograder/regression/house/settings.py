"""The choices that a training run can be given."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TrainingSettings:
    """A choice left as None is made from the data."""

    scale: str | None = None
    init: str = "xavier"
    rate: float | None = None
    decay: float = 0.0
    steps: int | None = None
    l2: float | None = 0.0
    seed: int = 0
    test_share: float = 0.2
    floor_bands: bool = False
    square: tuple[str, ...] = ()
    drop_outliers: bool = False
    drop_outliers_in: tuple[str, ...] = ()

    @property
    def has_own_schedule(self) -> bool:
        return self.rate is not None or self.steps is not None or self.decay > 0
