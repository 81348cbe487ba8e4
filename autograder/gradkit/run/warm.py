"""The interpreter that children come from: it imports everything once, then forks on request."""

import gc
import importlib
import os
import socket
import sys
import traceback

from gradkit.errors import CannotStart
from gradkit.run import child, kernel
from gradkit.run.confine import Confinement
from gradkit.run.garbage import collect_seldom
from gradkit.run.launcher import NUMBER, WITH_PANDAS
from gradkit.run.rules import hide_the_grader, unpickle
from gradkit.run.stock import Stock

SIGKILL = 9


def main() -> None:
    try:
        _serve(*sys.argv[2:])
    except CannotStart as error:
        sys.exit(str(error))


def _serve(mode: str, *preload: str) -> None:
    gc.disable()
    for name in preload:
        importlib.import_module(name)
    child.rehearse()
    confinement = Confinement()
    kernel.prepare()
    hide_the_grader()
    gc.freeze()
    gc.enable()
    collect_seldom()
    if mode == "fork":
        _fork_on_request(socket.socket(fileno=os.dup(0)), confinement)
    else:
        child.serve(os.dup(0), os.dup(1), confinement, Stock())


def _fork_on_request(control: socket.socket, confinement: Confinement) -> None:
    """Each request brings the calls that are new to the stock, and then the child's pipe."""
    stock = Stock()
    reader = control.makefile("rb", buffering=1)  # to read ahead would lose the pipe
    while size := reader.read(NUMBER.size):
        stock.add(unpickle(reader.read(*NUMBER.unpack(size))))
        request, pipes = socket.recv_fds(control, 1, 1)[:2]
        if not pipes:
            return
        if request == WITH_PANDAS:
            importlib.import_module("pandas")
        gc.freeze()  # a child that looked through these objects would have to copy them
        pid = os.fork()
        if pid == 0:
            reader.close()
            control.close()
            _be_the_child(pipes[0], confinement, stock)
        os.close(pipes[0])
        try:
            control.sendall(NUMBER.pack(pid))
            still_there = control.recv(1)  # the grader asks for the end, or has gone
        finally:
            os.kill(pid, SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        if still_there:
            control.sendall(NUMBER.pack(status))


def _be_the_child(pipe: int, confinement: Confinement, stock: Stock) -> None:
    try:
        child.serve(pipe, os.dup(pipe), confinement, stock)
    except CannotStart as error:
        print(error, file=sys.stderr, flush=True)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)
