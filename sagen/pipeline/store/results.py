"""The store, `.sagen/`: finished jobs, each with the fingerprints of its dependencies.

    jobs/KEY/ENTRY/record.json    ENTRY is this file's digest; it lists the digests of the files
    jobs/KEY/ENTRY/files/         so damage anywhere in an entry shows, and the job is done again
    jobs/KEY/ENTRY/software.json  the fingerprints of code and libraries; the record has its digest too
    work/NAME/, work/NAME.lock    one running build's unfinished files

An entry appears by one rename and never changes, so builds can share a store.
"""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec
from locket import LockError, lock_file

from sagen.common.atomic import rename
from sagen.pipeline.store.dependencies import ON_DISK, Fingerprints, Snapshot
from sagen.pipeline.store.digests import Digests, Memory, digest

T = TypeVar("T")
# Results that the last build did not use are kept up to these limits, so that undoing an edit is free.
SPARE_BYTES = 512 * 2**20
SPARE_ENTRIES = 1000
_PRUNE_EVERY = 10
_SOFTWARE = "software.json"


class Result(msgspec.Struct):
    inputs: Fingerprints  # about the blog's files
    software: str  # a digest of the other fingerprints: most jobs have the same, and they are checked once
    files: dict[str, str]
    json: str  # what the job returned; as text, since msgspec would turn an infinite parameter into null
    reads: Sequence[str] = ()  # the files whose contents it took
    notices: Sequence[str] = ()
    entry: str = ""

    @property
    def fingerprints(self) -> Fingerprints:
        return self.inputs | self.read_software()

    def read_software(self) -> Fingerprints:
        with suppress(OSError):
            if digest(text := Path(self.entry, _SOFTWARE).read_bytes()) == self.software:
                return dict(json.loads(text))
        return {"library:": "damaged"}  # which never holds

    @property
    def value(self) -> Any:
        return json.loads(self.json)

    @property
    def folder(self) -> Path:
        return Path(self.entry, "files")

    @property
    def digest(self) -> str:
        return digest(repr(self.files))

    def paths(self) -> dict[str, str]:
        return {name: os.sep.join((self.entry, "files", name)) for name in self.files}


class Store:
    def __init__(self, root: Path) -> None:
        self.folder = root / ".sagen"
        self.work = self.folder / "work" / os.urandom(4).hex()
        self.digests = Digests(self.recall("digests", Memory))
        self._alive = lock_file(self.work.with_suffix(".lock"))
        self._serial = count()
        self._jobs = str(self.folder / "jobs")  # a rebuild looks up hundreds, and pathlib is slow
        self._used, self._added = self.recall("used", tuple[dict[str, str], int]) or ({}, 0)

    def __enter__(self) -> Store:
        self.work.parent.mkdir(parents=True, exist_ok=True)
        with self.exclusively():
            self._clear_abandoned_work()
            self._alive.acquire()
        self.work.mkdir()
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            if self.digests.used != self.digests.remembered:
                self.remember("digests", self.digests.used)
        self._alive.release()
        with suppress(OSError), self.exclusively():
            self._clear_abandoned_work()

    @contextmanager
    def exclusively(self) -> Iterator[None]:
        self.folder.mkdir(exist_ok=True)  # someone may delete the store under a preview
        with lock_file(self.folder / "lock"):
            yield

    def scratch(self) -> Path:
        """A name for a file or folder that lasts no longer than this build."""
        self.work.mkdir(parents=True, exist_ok=True)
        return self.work / str(next(self._serial))

    def check_last_used(self, root: Path) -> Snapshot:
        """Look up what the last build used before any post asks for it. `find` then has it at hand."""
        snapshot = Snapshot(root, self.digests)
        snapshot.results = {key: self.find(key, snapshot) for key in self._used}
        return snapshot

    def find(self, key: str, snapshot: Snapshot) -> Result | None:
        if checked := snapshot.results.get(key):
            return cast(Result, checked)
        for name in self._entries(key):
            result = _read(os.path.join(self._jobs, key, name))
            if (
                result
                and _software_holds(result, snapshot)
                and snapshot.hold(result.inputs)
                and self._is_whole(result)
            ):
                return result
        return None

    def _entries(self, key: str) -> Iterator[str]:
        """Nearly always it is the one that the last build used."""
        if key in self._used:
            yield self._used[key]
        with suppress(OSError):
            yield from sorted(os.listdir(os.path.join(self._jobs, key)))

    def keep(
        self,
        key: str,
        files: Path,
        inputs: Fingerprints,
        value: Any,
        reads: Sequence[str] = (),
        notices: Sequence[str] = (),
    ) -> Result:
        """Move a finished job's files in."""
        names = sorted(path.relative_to(files).as_posix() for path in files.rglob("*") if path.is_file())
        digests = {name: Digests().of_product(files / name) for name in names}
        on_disk = {name: fingerprint for name, fingerprint in inputs.items() if name.startswith(ON_DISK)}
        software = json.dumps(dict(sorted(inputs.items() - on_disk.items())))
        result = Result(on_disk, digest(software), digests, json.dumps(value), reads, notices)
        record = msgspec.json.encode(result, order="deterministic")
        entry, temporary = Path(self._jobs, key, digest(record)), self.scratch()
        result.entry = str(entry)
        temporary.mkdir()
        rename(files, temporary / "files")
        (temporary / _SOFTWARE).write_bytes(software.encode())
        (temporary / "record.json").write_bytes(record)
        with self.exclusively():
            # Another build may have got there first.
            if _read(result.entry) and self._is_whole(result) and result.fingerprints == inputs:
                shutil.rmtree(temporary)
                return result
            shutil.rmtree(entry, ignore_errors=True)
            entry.parent.mkdir(parents=True, exist_ok=True)
            rename(temporary, entry)
        for name, path in result.paths().items():
            self.digests.note(path, digests[name])
        return result

    def forget(self, key: str) -> None:
        with self.exclusively():
            shutil.rmtree(os.path.join(self._jobs, key), ignore_errors=True)

    def recall(self, name: str, kind: type[T]) -> T | None:
        """A note from an earlier build, unless it is missing or damaged."""
        with suppress(OSError, msgspec.MsgspecError):
            check, _, data = (self.folder / name).read_bytes().partition(b"\n")
            if check == digest(data).encode():
                return msgspec.msgpack.decode(data, type=kind)
        return None

    def remember(self, name: str, note: object) -> None:
        data, temporary = msgspec.msgpack.encode(note), self.scratch()
        temporary.write_bytes(digest(data).encode() + b"\n" + data)
        with suppress(PermissionError):  # on Windows, while another build reads it
            temporary.replace(self.folder / name)

    def mark_used(self, results: Collection[Result]) -> None:
        """Note what the site is now made of; and every so many changes, drop the oldest of the rest."""
        used = {key: name for *_, key, name in (result.entry.split(os.sep) for result in results)}
        if used != self._used:
            for key, name in self._used.items() - used.items():
                with suppress(OSError):
                    os.utime(Path(self._jobs, key, name))  # a spare's age counts from its last use
            self._added += len(used.items() - self._used.items())
            self._used = used
            if self._added >= _PRUNE_EVERY and self.prune(SPARE_BYTES, SPARE_ENTRIES) is not None:
                self._added = 0
            self.remember("used", (used, self._added))

    def prune(self, spare_bytes: int = 0, spare_entries: int = 0) -> int | None:
        """Delete unused entries beyond the allowance; the bytes freed, or None while another build runs."""
        freed = 0
        with self.exclusively():
            if self._clear_abandoned_work() > 1:
                return None
            entries = Path(self._jobs).glob("*/*")
            unused = [entry for entry in entries if self._used.get(entry.parent.name) != entry.name]
            for entry in sorted(unused, key=lambda entry: -entry.stat().st_mtime):
                size = sum(path.stat().st_size for path in entry.rglob("*") if path.is_file())
                spare_bytes, spare_entries = spare_bytes - size, spare_entries - 1
                if min(spare_bytes, spare_entries) < 0:
                    shutil.rmtree(entry, ignore_errors=True)
                    freed += size
                    with suppress(OSError):
                        entry.parent.rmdir()
        return freed

    def _is_whole(self, result: Result) -> bool:
        return all(
            self.digests.of_product(path) == result.files[name] for name, path in result.paths().items()
        )

    def _clear_abandoned_work(self) -> int:
        """Remove what ended or killed builds left, and count the builds that still run."""
        running = 0
        for name in {path.stem for path in self.work.parent.glob("*")}:
            work = self.work.with_name(name)
            try:
                with lock_file(work.with_suffix(".lock"), timeout=0):
                    shutil.rmtree(work, ignore_errors=True)
                work.with_suffix(".lock").unlink(missing_ok=True)
            except LockError:
                running += 1
        return running


def _software_holds(result: Result, snapshot: Snapshot) -> bool:
    if result.software not in snapshot.held and snapshot.hold(result.read_software()):
        snapshot.held.add(result.software)
    return result.software in snapshot.held


def _read(entry: str) -> Result | None:
    with suppress(OSError, msgspec.MsgspecError), open(f"{entry}{os.sep}record.json", "rb", 0) as file:
        record = file.read()
        if entry.endswith(digest(record)):
            result = msgspec.json.decode(record, type=Result)
            result.entry = entry
            return result
    return None
