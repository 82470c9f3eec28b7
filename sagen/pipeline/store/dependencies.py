"""What a job can depend on, and the fingerprint of each, which is taken without importing anything heavy.

    file:PATH      a file's digest, or that it is a folder, or absent
    list:PATH      the names in a folder
    tree:PATH      everything in and under a folder
    post:PATH      the same of a post's folder, less the post's own text
    env:NAME       an environment variable
    code:PATH      one of sagen's own files
    library:NAME   an installed distribution's version
    module:NAME    whether any library provides a top-level module

A PATH is relative to the blog's folder, so that a blog can move with its store.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from sagen.pipeline.store.digests import ABSENT, FOLDER, Digests, digest

Fingerprints = dict[str, str]
ON_DISK = ("file", "list", "tree", "post")
_POSTS_TEXT = ("index.md", "index.ipynb")
# What file managers, editors and Python leave in folders.
_LITTER = re.compile(
    r"\.DS_Store|\._.*|(?i:Thumbs\.db|desktop\.ini)|\.directory|\..*\.sw[op]|\.#.*|.*~|__pycache__|\.ipynb_checkpoints"
)
CODE = Path(__file__).parents[3]


class Snapshot:
    """The state of things at one moment: each dependency's fingerprint is taken once."""

    def __init__(self, root: Path, digests: Digests, environment: Mapping[str, str] = os.environ) -> None:
        self.root, self.digests, self.environment = root, digests, environment
        self._fingerprints: Fingerprints = {}
        self.held: set[str] = set()  # digests of sets of fingerprints that are known to hold
        self.results: dict[str, Any] = {}  # stored results that were checked against it, by key

    def __getitem__(self, dependency: str) -> str:
        if dependency not in self._fingerprints:
            kind, _, subject = dependency.partition(":")
            self._fingerprints[dependency] = getattr(self, f"_{kind}")(subject)
        return self._fingerprints[dependency]

    def hold(self, fingerprints: Fingerprints) -> bool:
        return not any(self.differences(fingerprints))

    def differences(self, fingerprints: Fingerprints) -> Iterator[str]:
        return (
            dependency for dependency, fingerprint in fingerprints.items() if self[dependency] != fingerprint
        )

    def _file(self, path: str) -> str:
        return self.digests.of_source(os.path.join(self.root, path))

    def _code(self, path: str) -> str:
        return self.digests.of_product(os.path.join(CODE, path))

    def _list(self, path: str) -> str:
        return digest(repr(_names(self.root / path)))

    def _tree(self, path: str, less: tuple[str, ...] = ()) -> str:
        top = self.root / path
        if self._file(path) != FOLDER:
            return self._file(path)
        files = {file.relative_to(top).as_posix(): file for file in walk(top)}
        return digest(
            repr([(name, self.digests.of_source(files[name])) for name in files if name not in less])
        )

    def _post(self, path: str) -> str:
        return self._tree(path, less=_POSTS_TEXT)

    def _env(self, name: str) -> str:
        return digest(self.environment[name]) if name in self.environment else ABSENT

    def _library(self, name: str) -> str:
        return self.libraries.get(name, ABSENT)

    def _module(self, name: str) -> str:
        return "installed" if name in self._modules else ABSENT

    @cached_property
    def libraries(self) -> dict[str, str]:
        """Versions by distribution, from folder names: `importlib.metadata` is slow to import and to ask."""
        stems = [name.rpartition(".")[0] for name in self._installed if name.endswith("-info")]
        return {library_name(name): version for name, _, version in (s.partition("-") for s in stems[::-1])}

    @cached_property
    def _modules(self) -> set[str]:
        return {name.partition(".")[0] for name in self._installed}

    @cached_property
    def _installed(self) -> list[str]:
        return [name for folder in sys.path if folder.endswith("-packages") for name in _names(Path(folder))]


def library_name(name: str) -> str:
    return name.lower().replace("-", "_").replace(".", "_")


def walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Every file and folder under a folder, in order, following links that do not lead in a circle."""
    real = folder.resolve()
    if real not in above:
        for name in _names(folder):
            yield folder / name
            if (folder / name).is_dir():
                yield from walk(folder / name, (*above, real))


def is_litter(name: str) -> bool:
    return bool(_LITTER.fullmatch(name))


def _names(folder: Path) -> list[str]:
    try:
        return sorted(name for name in os.listdir(folder) if not is_litter(name))
    except OSError:
        return []
