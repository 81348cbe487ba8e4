"""The prediction service, as a Flask app."""

import json
import math

import numpy as np
from flask import Flask, Response, request
from werkzeug.exceptions import BadRequest, HTTPException, RequestEntityTooLarge

from regression.house.categories import given
from regression.house.exercise_code import ExerciseCode
from regression.house.model import Model
from regression.house.tables.cells import LARGEST
from regression.house.tables.dialect import bare_key, key
from regression.house.wording import plural

MAX_BODY_BYTES = 256 * 1024

_DECODER = json.JSONDecoder(parse_int=float)


class Service:
    def __init__(self, model: Model, code: ExerciseCode) -> None:
        self._model, self._code, self._names = model, code, model.features.names
        self._answer = "price" if bare_key(model.target) == "price" else model.target

    def predict(self, body: bytes) -> dict[str, object]:
        model = self._model
        fields = _fields(_json_object(body), self._names)
        house = _numbers(fields, model.features.inputs)
        categories = model.features.categories
        words = [_word(one.name, fields.get(one.name)) for one in categories]
        levels = [one.level(word) for one, word in zip(categories, words, strict=True)]
        level_row = np.array([levels], int)
        prediction = float(model.predict(np.array([house]), level_row, self._code)[0])
        cautions = model.cautions(house, words, levels)
        if not math.isfinite(prediction):
            raise BadRequest(f"The prediction overflows: {'; '.join(cautions)}.")
        reply: dict[str, object] = {"notes": cautions} if cautions else {}
        if ends := model.range_around(prediction, level_row[0]):
            reply["range"] = [*map(float, ends)]
        if unit := model.units.get(model.target):
            reply["unit"] = unit
        return reply | {self._answer: prediction}

    def health(self) -> dict[str, object]:
        features = self._model.features
        values = {one.name: [*one.shares] for one in features.categories}
        found = {"status": "ok", "target": self._answer, "fields": features.inputs}
        return {**found, "categories": values, "units": self._model.units}


def create_app(service: Service) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES

    @app.post("/predict")
    def predict() -> Response:
        return _reply(service.predict(request.get_data(cache=False)))

    @app.get("/health")
    def health() -> Response:
        return _reply(service.health())

    @app.errorhandler(RequestEntityTooLarge)
    def refuse_size(_error: RequestEntityTooLarge) -> Response:
        return _reply({"error": f"The body is larger than {MAX_BODY_BYTES} bytes."}, 413)

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Response:
        reply = _reply({"error": error.description}, error.code or 500)
        reply.headers.extend(pair for pair in error.get_headers() if pair[0] == "Allow")
        return reply

    return app


def _reply(content: object, status: int = 200) -> Response:
    return Response(json.dumps(content), status, content_type="application/json")


def _json_object(data: bytes) -> dict[str, object]:
    try:
        body = _DECODER.decode(data.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise BadRequest(f"The body is not valid JSON: {error}.") from error
    if not isinstance(body, dict):
        raise BadRequest("The body must be one JSON object, with a value for each field.")
    return body


def _fields(body: dict[str, object], names: list[str]) -> dict[str, object]:
    """With the model's own spelling of each name."""
    if all(name in body for name in names):
        return body
    loosely = {key(name): value for name, value in body.items()}
    return {name: loosely[key(name)] for name in names if key(name) in loosely} | body


def _word(field: str, value: object) -> str:
    if isinstance(value, list | dict):
        raise BadRequest(f"{field} must be text, not a list or an object.")
    if value is None:
        return ""
    return given(f"{value:.16g}" if isinstance(value, float) else str(value))


def _numbers(body: dict[str, object], fields: tuple[str, ...]) -> list[float]:
    if missing := [field for field in fields if field not in body]:
        raise BadRequest(f"Missing {plural('field', len(missing))}: {', '.join(missing)}.")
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
