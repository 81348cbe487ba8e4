"""The child's start: shut it in, then answer the grader's requests until the pipe closes."""

import contextlib
import os
import sys
import warnings

import numpy as np

from gradkit.messages import catalogue
from gradkit.run import wire
from gradkit.run.confine import Confinement
from gradkit.run.limits import limit_resources
from gradkit.run.stock import Stock
from gradkit.run.surroundings import replacements, seed_generators
from gradkit.run.workshop_server import WorkshopServer
from gradkit.values.kinds import Table
from gradkit.values.live import live


def rehearse() -> None:
    """Pay before forking for what NumPy and pandas import on first use."""
    np.median(np.percentile(np.unique(np.random.default_rng(0).normal(size=3)), [25, 75]))
    catalogue()
    np.nanmedian(np.eye(2), axis=0)
    if "pandas" in sys.modules:
        live(Table(one=np.ones(2), two=np.arange(2)), {}).drop(columns="one").to_numpy(float)


def serve(read_from: int, write_to: int, confinement: Confinement, stock: Stock) -> None:
    requests, replies = os.fdopen(read_from, "rb"), os.fdopen(write_to, "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    limit_resources()
    confinement.enter()  # before the clock starts its thread, which inherits it
    server = WorkshopServer(replies, stock)
    for stream in range(3):
        os.dup2(nowhere, stream)
    for names, name, value in replacements(server.prints):
        names[name] = value
    warnings.simplefilter("ignore")
    seed_generators()
    with contextlib.suppress(EOFError):
        while True:
            server.answer(wire.receive(requests)[0])
