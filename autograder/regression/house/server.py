"""Run the service under Granian, a web server for Linux, macOS and Windows."""

import socket
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from threading import Thread

from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from gradkit.errors import UnusableInput
from gradkit.kit.code import kit_object
from regression.house.exercise_code import using
from regression.house.location import own_kit
from regression.house.model import Model
from regression.house.service import Service
from regression.house.uploads import Receiver

REQUESTS_AT_ONCE = 1024  # in each worker, of which all but one are waiting for their bodies

_for_the_workers_life = ExitStack()


class WorkerApp:
    """Makes one worker's app."""

    def __call__(self, model: Model, folder: Path | None) -> Receiver:
        code = _for_the_workers_life.enter_context(using(folder, is_checked_already=True))
        return Receiver(Service(model, code))

    def __reduce__(self) -> tuple[object, ...]:
        """A worker that is spawned, not forked, must open the kit before it can import this."""
        return kit_object, (own_kit(), f"{__name__}:worker_app")


worker_app = WorkerApp()


def free_address(host: str, port: int) -> tuple[str, int]:
    """Checked beforehand, since Granian would silently share a port with another Granian."""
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


def serve(
    model: Model,
    folder: Path | None,
    address: str,
    port: int,
    workers: int,
    announce: Callable[[], None],
) -> None:
    server = Granian(
        "gradkit",
        address=address,
        port=port,
        interface=Interfaces.RSGI,
        http=HTTPModes.http1,
        websockets=False,
        workers=workers,
        backpressure=REQUESTS_AT_ONCE,
        respawn_failed_workers=True,
        workers_kill_timeout=3,
        log_level=LogLevels.error,
    )
    Thread(target=_once_listening, args=(address, port, announce), daemon=True).start()
    server.serve(target_loader=partial(worker_app, model, folder), wrap_loader=False)


def _once_listening(address: str, port: int, announce: Callable[[], None]) -> None:
    address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    while True:
        time.sleep(0.05)
        with suppress(OSError):
            socket.create_connection((address, port), timeout=1).close()
            break
    announce()
