"""The folder that a run writes. A failed run leaves an earlier model there, and says so."""

from pathlib import Path

from gradkit.files import write_atomically, write_together
from regression.house import summary
from regression.house.model import FAILURE_FILE, MODEL_FILE, REPORT_FILE
from regression.house.report import report
from regression.house.training import TrainingRun


def save(run: TrainingRun, table_name: str, out: Path) -> tuple[Path | None, Path]:
    """Where the model, if any, and the report were written."""
    page = report(run, table_name)
    if not (run.verdict.converged and run.model):
        write_atomically(out / FAILURE_FILE, page)
        return None, out / FAILURE_FILE
    found = summary.as_data(run)
    kept = (
        "converged",
        "rows",
        "r2_train",
        "r2_test",
        "distance",
        "steps",
        "rate",
        "l2",
        "settings",
    )
    training = {"table": table_name} | {name: found[name] for name in kept}
    write_together({out / REPORT_FILE: page, out / MODEL_FILE: run.model.to_json(training)})
    (out / FAILURE_FILE).unlink(missing_ok=True)
    return out / MODEL_FILE, out / REPORT_FILE
