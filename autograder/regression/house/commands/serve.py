"""gradkit serve: answer predictions over HTTP."""

from pathlib import Path

import click

from regression.house import options


@click.command("serve", context_settings={"show_default": True})
@options.model_option
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="0 picks a free one.")
@click.option(
    "--workers", type=click.IntRange(1, 256), default=1, help="Processes. Windows runs one."
)
@options.using_option
def command(place: Path, host: str, port: int, workers: int, folder: Path | None) -> None:
    """Serve a trained model: POST /predict with a JSON object of the features."""
    import numpy as np

    from regression.house import server
    from regression.house.exercise_code import using

    model = options.open_model(place)
    options.warn_if_weak(model)
    with using(folder) as code:  # so that an unwritten function fails now, not at each request
        usual = np.array([[seen.median for seen in model.profiles.values()]])
        model.predict(usual, np.zeros((1, len(model.features.categories)), int), code)
    address, port = server.free_address(host, port)
    shown = f"[{address}]" if ":" in address else address
    fields = ", ".join(model.features.inputs)
    if categories := model.features.category_names:
        fields += f"\nOptional: {', '.join(categories)}"
    greeting = f"Serving POST http://{shown}:{port}/predict until Ctrl+C.\nFields: {fields}"
    server.serve(model, folder, address, port, workers, lambda: click.echo(greeting))
