"""Serve the pages to one learner, on their own computer.

A request can run code, so each must carry a secret in its path. A cookie would not do: browsers
send it to every port of the same computer.
"""

import logging
import mimetypes
import secrets
import sys
import threading
from pathlib import Path

import flask
from werkzeug.serving import BaseWSGIServer, make_server

from gradkit.errors import UnusableInput
from gradkit.pages.building import Pages, static_files
from gradkit.pages.desk import RUN_CODE, Desk
from gradkit.pages.downloads import editor_files

HOST = "127.0.0.1"
MOST_BYTES = 20_000_000
EDITOR_SECONDS = 6  # then a page goes on with its plain text box
TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}
HEADERS = {
    "Referrer-Policy": "no-referrer",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
NO_SECRET = "Open the whole address that gradkit learn printed. It is new each time."


class LocalPages:
    def __init__(self, desk: Desk, port: int) -> None:
        self._desk, self._pages = desk, Pages(desk.kit, is_static=False)
        self._secret = secrets.token_urlsafe(18)
        self._running, self._writing = threading.Lock(), threading.Lock()
        self._built: dict[str, str] = {}
        self._editor: dict[str, bytes] = {}
        self._downloading = threading.Thread(target=self._download_the_editor, daemon=True)
        self._downloading.start()
        self.server: BaseWSGIServer = make_server(HOST, port, self._app(), threaded=True)
        logging.getLogger("werkzeug").setLevel(logging.ERROR)

    @property
    def address(self) -> str:
        return f"http://{HOST}:{self.server.port}/{self._secret}/index.html"

    def _app(self) -> flask.Flask:
        app = flask.Flask(__name__, static_folder=None)
        app.config.update(MAX_CONTENT_LENGTH=MOST_BYTES, TRUSTED_HOSTS=[HOST, "localhost"])
        app.before_request(self._refuse_others)
        app.after_request(_with_headers)
        app.get("/<secret>/", defaults={"path": "index.html"}, endpoint="first")(self._file)
        app.get("/<secret>/<path:path>")(self._file)
        app.post("/<secret>/ask/<request>")(self._answer)
        app.register_error_handler(UnusableInput, lambda error: _plain(str(error), 500))
        return app

    def _refuse_others(self) -> flask.Response | None:
        request = flask.request
        given = request.path.split("/")[1].encode()
        is_ours = request.headers.get("Origin", own := request.host_url.rstrip("/")) == own
        is_allowed = secrets.compare_digest(given, self._secret.encode()) and is_ours
        return None if is_allowed else _plain(NO_SECRET, 403)

    def _answer(self, secret: str, request: str) -> flask.Response:
        """Saving does not wait for a check, which may be running an endless loop."""
        arguments = flask.request.get_json()
        with self._running if request in RUN_CODE else self._writing:
            return flask.jsonify(self._desk.answer(request, arguments))

    def _file(self, secret: str, path: str) -> flask.Response:
        kind = TYPES.get(Path(path).suffix) or mimetypes.guess_type(path)[0]
        return flask.Response(self._content(path), mimetype=kind or "application/octet-stream")

    def _content(self, path: str) -> str | bytes:
        if path in self._pages.paths:
            if path not in self._built:
                with self._running:  # recording a figure runs the solutions, as a check may
                    self._built[path] = self._pages.page(path)
            return self._built[path]
        if path in self._desk.kit.data_files():
            return (self._desk.kit.root / path).read_bytes()
        if path.startswith("vendor/"):
            self._downloading.join(EDITOR_SECONDS)
        files = static_files() | self._editor
        return files[path] if path in files else flask.abort(404)

    def _download_the_editor(self) -> None:
        try:
            self._editor = {f"vendor/{name}": code for name, code in editor_files().items()}
        except UnusableInput as error:
            print(f"The pages use a plain text box for code. {error}", file=sys.stderr)


def _plain(text: str, status: int) -> flask.Response:
    return flask.Response(text, status, mimetype="text/plain")


def _with_headers(response: flask.Response) -> flask.Response:
    response.headers.update(HEADERS)
    return response
