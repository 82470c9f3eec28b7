"""Handing a plan's jobs to workers in a good order, and storing what comes back."""

from __future__ import annotations

import os
import shutil
import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sagen.errors import SagenError
from sagen.pipeline.jobs.job import Job, Order, Outcome, Runner
from sagen.pipeline.jobs.plan import Plan
from sagen.pipeline.store.dependencies import Snapshot
from sagen.pipeline.store.results import Result, Store
from sagen.pipeline.workers import journal

# Whatever a page needs comes before the videos, so that a mistake or a poster shows early.
_STAGES = "outline", "merge simulate probe", "controls limits still", "variant film slide card"
_STAGE = {task: stage for stage, tasks in enumerate(_STAGES) for task in tasks.split()}
_TICK_SECONDS = 0.05
_LONG_SECONDS = 2  # after which a job's line and time are shown
_COMPILING_SECONDS = 3  # what one more span of an ensemble typically costs


class Running(NamedTuple):
    order: Order
    plan: Plan
    began: float


class Scheduler:
    """Outlives a plan: in a preview, jobs carry on while a newer plan takes over."""

    def __init__(self, store: Store, runner: Runner) -> None:
        self.store, self.runner = store, runner
        self.running: dict[Future[tuple[Outcome, Result | SagenError]], Running] = {}
        self.done: list[tuple[Job, Outcome]] = []
        self._journals: dict[Path, tuple[int, journal.Journal]] = {}
        self._threads = ThreadPoolExecutor(runner.size)
        self._has_painted = False
        self._seconds = store.recall("seconds", dict[str, float]) or {}

    def spans(self, job: Job, crowd: int) -> int:
        """Into how many parts to split an ensemble, with `crowd` figures to keep the workers busy."""
        seconds = self._seconds.get(job.label)
        share = crowd / self.runner.size
        worthwhile = share <= 4 if seconds is None else seconds > _COMPILING_SECONDS * max(1, share)
        return self.runner.size if worthwhile else 1

    def step(self, plan: Plan) -> None:
        """Keep the workers busy with the plan's jobs, and return after a moment."""
        self._start(plan)
        for future in wait(self.running, _TICK_SECONDS, FIRST_COMPLETED).done:
            order, asker, _ = self.running.pop(future)
            self._journals.pop(order.out, None)
            outcome, result = future.result()
            plan.consulted |= outcome.inputs.keys()
            if isinstance(result, Result):
                self.done.append((order.job, outcome))
                self._note_time(order.job, outcome.seconds)
            # A job of an earlier plan may have read files that have changed since.
            plan.finish(order.job.key, result if asker is plan else None)
        self._start(plan)

    def describe(self) -> tuple[str, bool]:
        """The running jobs, each long one with the author's line and its time; and whether any is long."""
        parts, is_long = [], False
        for order, _, began in self.running.values():
            if (seconds := int(time.monotonic() - began)) < _LONG_SECONDS:
                parts.append(order.job.label)
                continue
            line = self._journal(order, seconds).place.removeprefix(f"{order.root}{os.sep}")
            is_long |= bool(line) or seconds > 5 * _LONG_SECONDS  # until then, a worker may be starting
            place = line or f"{order.job.folder}/{order.job.file}"
            parts.append(f"{place} ({order.job.task}, {seconds} s)")
        return ", ".join(parts), is_long

    def _journal(self, order: Order, seconds: int) -> journal.Journal:
        """Read once a second."""
        if self._journals.get(order.out, (None,))[0] != seconds:
            self._journals[order.out] = seconds, journal.read(order.journal)
        return self._journals[order.out][1]

    def consulted(self) -> set[str]:
        """What the long jobs among those that are running depend on so far."""
        return {dependency for _, noted in self._journals.values() for dependency in noted.inputs}

    def cancel_outdated(self) -> None:
        """Stop each job that has read something that has changed since: the edit may end an endless loop."""
        for order, *_ in self.running.values():
            if not Snapshot(order.root, self.store.digests).hold(journal.read(order.journal).inputs):
                self.runner.cancel(order)

    def cancel_all_but(self, plan: Plan) -> None:
        for order, *_ in self.running.values():
            if order.job.key not in plan.ready:
                self.runner.cancel(order)

    def close(self) -> None:
        self.runner.close()
        self._threads.shutdown()
        if self.done:
            self.store.remember("seconds", dict(list(self._seconds.items())[-10_000:]))

    def _start(self, plan: Plan) -> None:
        if free := self.runner.size - len(self.running):
            started = {order.job.key for order, *_ in self.running.values()}
            waiting = [entry for key, entry in plan.ready.items() if key not in started]
            for _ in range(min(free, len(waiting))):
                job, reads = waiting.pop(min(range(len(waiting)), key=lambda at: self._rank(waiting[at][0])))
                self._has_painted |= job.task == "still"
                needs = [result.folder for result in reads]
                order = Order(job, plan.root, needs, self.store.scratch(), dict(os.environ))
                future = self._threads.submit(self._run, order, reads, plan.redo)
                self.running[future] = Running(order, plan, time.monotonic())

    def _rank(self, job: Job) -> tuple[int, float, int]:
        """Within a stage, longest first; until timed, ensembles and variants count as long.

        Jobs that are alike need the same kernels, and if they run together each compiles them. So of equal
        jobs the one least like those running goes first, and the first poster goes ahead of the simulations.
        """
        if job.task == "still" and not self._has_painted:
            return 0, 0, 0
        guess = 10 if job.task == "variant" or (job.spec and job.spec.trials) else 2
        likeness = sum(
            (job.task == other.task) + (job.folder == other.folder) + (job.file == other.file)
            for other in (order.job for order, *_ in self.running.values())
        )
        return _STAGE[job.task], -self._seconds.get(job.label, guess), likeness

    def _note_time(self, job: Job, seconds: float) -> None:
        self._seconds.pop(job.label, None)
        whole = job.spec.trials / len(range(*job.span)) if job.spec and job.span else 1
        self._seconds[job.label] = seconds * whole

    def _run(self, order: Order, reads: list[Result], redo: bool) -> tuple[Outcome, Result | SagenError]:
        outcome = self.runner.run(order)
        # Windows refuses while the progress line is reading it. It then goes with the build's scratch folder.
        with suppress(OSError):
            order.journal.unlink()
        if outcome.error:
            for folder in (order.out, order.temporary):
                shutil.rmtree(folder, ignore_errors=True)
            return outcome, outcome.error
        spans = reads if order.job.task == "merge" else []
        inputs = dict(outcome.inputs)
        for name, fingerprint in (item for span in spans for item in span.fingerprints.items()):
            inputs[name] = fingerprint if inputs.get(name, fingerprint) == fingerprint else "spans disagree"
        files = sorted({*outcome.reads}.union(*(span.reads for span in spans)))
        notices = sorted({*outcome.notices}.union(*(span.notices for span in spans)))
        if redo:
            self.store.forget(order.job.key)
        return outcome, self.store.keep(order.job.key, order.out, inputs, outcome.value, files, notices)
