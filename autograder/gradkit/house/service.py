"""The prediction service, as a Flask app."""

import json
import math
from collections.abc import Iterator
from typing import IO

import numpy as np
from flask import Flask, Response, request
from werkzeug.exceptions import BadRequest, HTTPException, RequestEntityTooLarge

from gradkit.house.code import Code
from gradkit.house.model import Model
from gradkit.house.tables.dialect import bare_key, key
from gradkit.house.tables.table import LARGEST

MAX_BODY_BYTES = 256 * 1024
MAX_DISCARDED_BYTES = 128 * 2**20

_DECODER = json.JSONDecoder(parse_int=float)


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

    @app.errorhandler(RequestEntityTooLarge)
    def refuse_size(_error: RequestEntityTooLarge) -> Response:
        reply = _reply({"error": f"The body is larger than {MAX_BODY_BYTES} bytes."}, 413)
        reply.response = _and_then_discard(reply.get_data(), request.input_stream)
        return reply

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Response:
        reply = _reply({"error": error.description}, error.code or 500)
        reply.headers.extend(pair for pair in error.get_headers() if pair[0] == "Allow")
        return reply

    return app


def _reply(content: object, status: int = 200) -> Response:
    return Response(json.dumps(content), status, content_type="application/json")


def _and_then_discard(reply: bytes, upload: IO[bytes]) -> Iterator[bytes]:
    """Many clients read no reply until they have sent everything, and would see a broken pipe."""
    yield reply
    for _ in range(MAX_DISCARDED_BYTES // MAX_BODY_BYTES):
        if not upload.read(MAX_BODY_BYTES):
            break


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
        if abs(value) > LARGEST:
            raise BadRequest(f"{field} {value:g} is beyond the limit of ±{LARGEST:g}.")
        house.append(value)
    return house
