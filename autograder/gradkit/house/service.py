"""The prediction service: a Flask app, and the server that runs it."""

import json
import math
import socket
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np
from flask import Flask, Response, request
from werkzeug.exceptions import BadRequest, HTTPException, RequestEntityTooLarge

from gradkit.errors import UnusableInput
from gradkit.house.code import Code, using
from gradkit.house.model import Model
from gradkit.house.tables.dialect import bare_key, key

MAX_BODY_BYTES = 256 * 1024
THREADS = 4  # in each worker, so that a slow client does not hold up the others

_DECODER = json.JSONDecoder(parse_int=float)
_for_the_workers_life = ExitStack()


def create_app(model: Model, code: Code) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES + 1
    answer = "price" if bare_key(model.target) == "price" else model.target

    @app.post("/predict")
    def predict() -> Response:
        house = _house(_json_body(), model.features.inputs)
        prediction = float(model.predict(np.array([house]), code)[0])
        cautions = model.cautions(house)
        if not math.isfinite(prediction):
            raise BadRequest(f"The prediction overflows: {'; '.join(cautions)}.")
        return _reply({"notes": cautions, answer: prediction} if cautions else {answer: prediction})

    @app.get("/health")
    def health() -> Response:
        return _reply({"status": "ok", "target": answer, "fields": model.features.inputs})

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Response:
        is_large = isinstance(error, RequestEntityTooLarge)
        message = f"The body is larger than {MAX_BODY_BYTES} bytes." if is_large else None
        reply = _reply({"error": message or error.description}, error.code or 500)
        reply.headers.extend(pair for pair in error.get_headers() if pair[0] == "Allow")
        return reply

    return app


def _reply(content: object, status: int = 200) -> Response:
    return Response(json.dumps(content), status, content_type="application/json")


def _json_body() -> dict[str, object]:
    data = request.get_data(cache=False)
    if len(data) > MAX_BODY_BYTES:  # a chunked body is cut off at the limit, not refused
        raise RequestEntityTooLarge
    try:
        body = _DECODER.decode(data.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise BadRequest(f"The body is not valid JSON: {error}.") from error
    if not isinstance(body, dict):
        raise BadRequest("The body must be one JSON object, with a number for each field.")
    return body


def _house(body: dict[str, object], fields: tuple[str, ...]) -> list[float]:
    if not all(field in body for field in fields):
        loosely = {key(name): value for name, value in body.items()}
        body = {f: loosely[key(f)] for f in fields if key(f) in loosely} | body
        if missing := [field for field in fields if field not in body]:
            raise BadRequest(f"Missing field{'s' * (len(missing) > 1)}: {', '.join(missing)}.")
    house = []
    for field in fields:
        value = body[field]
        if not isinstance(value, float) or not math.isfinite(value):
            shown = "a list or an object" if isinstance(value, list | dict) else json.dumps(value)
            raise BadRequest(f"{field} must be a finite number, not {shown[:40]}.")
        house.append(value)
    return house


def _worker_app(model: Model, folder: Path | None) -> Flask:
    return create_app(model, _for_the_workers_life.enter_context(using(folder)))


def free_address(host: str, port: int) -> tuple[str, int]:
    """Checked beforehand, since the server would share a port with another of its kind."""
    try:
        family, *_, address = socket.getaddrinfo(
            "127.0.0.1" if host == "localhost" else host, port, type=socket.SOCK_STREAM
        )[0]
        with socket.create_server(address, family=family) as probe:
            return probe.getsockname()[0], probe.getsockname()[1]
    except (OSError, UnicodeError) as error:
        raise UnusableInput(
            f"Cannot listen on {host}, port {port}: {error}. Choose another --host or --port."
        ) from error


def serve(model: Model, folder: Path | None, address: str, port: int, workers: int) -> None:
    from granian import Granian
    from granian.constants import HTTPModes, Interfaces
    from granian.log import LogLevels

    server = Granian(
        "gradkit",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        websockets=False,
        workers=workers,
        blocking_threads=THREADS,
        respawn_failed_workers=True,
        workers_kill_timeout=3,
        log_level=LogLevels.error,
    )
    server.serve(target_loader=partial(_worker_app, model, folder), wrap_loader=False)
