"""Giving an author's child processes, forked or spawned, random streams of their own."""

from __future__ import annotations

import inspect
import os
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, NamedTuple

import numpy as np
from numpy.random import mtrand

from sagen.internals.joblib import send_with
from sagen.usercode.ownership import (
    Place,
    authors_line,
    initiator,
)
from sagen.usercode.randomness import parallel, seeding
from sagen.usercode.randomness.parallel import Notices, shared_generators, state_of, tell, told
from sagen.usercode.randomness.seeding import GENERATORS, global_generators


def _before_starting_child() -> None:
    """A generator that is sent to two tasks arrives as two copies. Python does the same, so only say so."""
    if not (seeding.is_running_authors_code() and (place := authors_line())):
        return
    from multiprocessing.reduction import ForkingPickler

    sent: set[bytes] = set()

    def reduce(generator: Any) -> Any:
        if (state := state_of(generator)) in sent:
            tell(place, "Two tasks of these processes are sent one generator", "they draw the same numbers")
        sent.add(state)
        return generator.__reduce__()

    for kind in GENERATORS:
        ForkingPickler.register(kind, reduce)
        send_with(kind, reduce)


def _after_fork() -> None:
    if not seeding.is_running_authors_code():
        return
    if initiator() and not authors_line():  # sagen shares out work of its own
        seeding.own_randomness()
        return
    _set_child_apart(authors_line())


class Spawn(NamedTuple):
    """What a spawned child is told by its parent."""

    started_at: Place | None
    seed: int
    notices: Notices

    @classmethod
    def now(cls) -> Spawn:
        _before_starting_child()
        return cls(authors_line(), seeding.current_seed(), parallel.notices)


_spawn: Spawn | None = None  # in a spawned child, between its imports


def enter_spawned_child(spawn: Spawn) -> None:
    global _spawn
    parallel.notices, _spawn = spawn.notices, spawn
    seeding.replace_entropy()


@contextmanager
def importing() -> Iterator[None]:
    """A spawned child loads an author's module as its parent did, and is then like a forked one."""
    global _spawn
    if not (spawn := _spawn):
        yield
        return
    _spawn = None
    seeding.seed_globals(spawn.seed)
    try:
        with seeding.no_entropy():
            yield
    finally:
        _spawn = spawn
    _set_child_apart(spawn.started_at)


def _reseed(generator: Any) -> None:
    """A child has a copy of each of its parent's generators, and would draw what its siblings do."""
    entropy = int.from_bytes(os.urandom(16))
    if isinstance(generator, random.Random):
        generator.seed(entropy)
    elif isinstance(generator, np.random.Generator):
        generator.bit_generator.state = type(generator.bit_generator)(entropy).state
    else:
        generator.seed(np.frombuffer(entropy.to_bytes(16), np.uint32))


def _set_child_apart(started_at: Place | None) -> None:
    """Give a child streams of its own, and tell the author if it draws from them.

    A child may be ended without warning, so this looks whenever it sends a result home.
    """
    from multiprocessing.connection import Connection

    shared = [*global_generators(), *shared_generators()]
    for generator in shared:
        _reseed(generator)
    # Seeding a global generator removes these marks, which tells a task that seeds from one that only draws.
    numpys, pythons = global_generators()
    mtrand.set_bit_generator(np.random.MT19937(int.from_bytes(os.urandom(16))))
    pythons.gauss_next = None
    type(pythons).gauss_next = vars(pythons).pop("gauss_next")
    before = [(generator, state_of(generator)) for generator in shared]

    def was_seeded(generator: Any) -> bool:
        if generator is numpys:
            return mtrand.get_bit_generator().seed_seq is None
        return generator is pythons and "gauss_next" in vars(pythons)

    def watched(send: Callable[..., None]) -> Callable[..., None]:
        @wraps(send)
        def send_watched(*arguments: Any) -> None:
            if started_at not in told and any(state_of(g) != was and not was_seeded(g) for g, was in before):
                tell(started_at, "The processes that start here draw from a generator that no task seeded")
            send(*arguments)

        return send_watched

    for name in ("send", "send_bytes"):
        setattr(Connection, name, watched(inspect.unwrap(getattr(Connection, name))))


if sys.platform != "win32":
    os.register_at_fork(before=_before_starting_child, after_in_child=_after_fork)
