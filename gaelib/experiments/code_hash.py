"""A hash of a user's method or part, so that an edit never gets an old score.

It works from the code objects, because a class defined in a notebook has no source file. It
follows what the code refers to (base classes, helpers, constants) until it reaches a library.
"""

import dis
import inspect
import sys
import sysconfig
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import joblib
import numpy as np
from pydantic import BaseModel
from torch import Tensor

from gaelib.data.clean import fingerprint

_INSTALLED = {sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")}
_FRAMEWORKS = {"gaelib", "torch", "torch_geometric"}
_IGNORED = {"__module__", "__doc__", "__dict__", "__weakref__", "__firstlineno__", "__slotnames__"}


def code_hash(entry: Any) -> str:
    return joblib.hash(list(_Walk(_package(entry)).describe(entry)))


def _package(entry: Any) -> str:
    module = entry.__name__ if isinstance(entry, ModuleType) else getattr(entry, "__module__", None)
    return (module or "builtins").partition(".")[0]


def _names(code: CodeType, *operations: str) -> list[str]:
    """The names that `code` and the functions within it use in those operations."""
    own = [step.argval for step in dis.get_instructions(code) if step.opname in operations]
    inner = [_names(const, *operations) for const in code.co_consts if inspect.iscode(const)]
    return sorted(set(own).union(*inner))


class _Walk:
    def __init__(self, package: str) -> None:
        self.package = package
        self.seen: set[int] = set()

    def is_library(self, entry: Any) -> bool:
        package = _package(entry)
        if package in _FRAMEWORKS or package in sys.stdlib_module_names - {"__main__"}:
            return True
        file = getattr(sys.modules.get(package), "__file__", None)
        installed = bool(file) and any(Path(str(file)).is_relative_to(home) for home in _INSTALLED)
        return installed and package != self.package

    def describe(self, entry: Any) -> Iterator[Any]:
        if entry is None or isinstance(entry, str | bytes | int | float | Path):
            yield repr(entry)
        elif isinstance(entry, Tensor):
            yield fingerprint(entry.detach().cpu())
        elif isinstance(entry, np.ndarray | np.generic):
            yield joblib.hash(entry)
        elif isinstance(entry, set | frozenset):
            yield sorted(map(repr, entry))
        elif isinstance(entry, CodeType):
            yield entry.co_code, entry.co_names
            yield from self.describe(entry.co_consts)
        elif isinstance(entry, tuple):
            for item in entry:
                yield from self.describe(item)
        elif id(entry) not in self.seen:
            self.seen.add(id(entry))
            yield getattr(entry, "__qualname__", type(entry).__qualname__)
            yield from self.describe(tuple(self.members(entry)))

    def members(self, entry: Any) -> Iterator[Any]:
        """What the behaviour of `entry` depends on."""
        if isinstance(entry, list | dict):
            yield from entry.items() if isinstance(entry, dict) else entry
        elif isinstance(entry, property):
            yield entry.fget
        elif isinstance(entry, partial):
            yield from (entry.func, entry.args, entry.keywords)
        elif isinstance(entry, ModuleType):
            return
        elif hasattr(entry, "__wrapped__"):  # static methods and decorated functions
            yield entry.__wrapped__
        elif self.is_library(entry):
            return
        elif isinstance(entry, FunctionType):
            yield from (entry.__code__, entry.__defaults__, entry.__kwdefaults__)
            yield from (cell.cell_contents for cell in entry.__closure__ or ())
            yield from self.looked_up(entry.__code__, entry.__globals__)
        elif inspect.isclass(entry):
            yield entry.__bases__
            members = {name: member for name, member in vars(entry).items() if name not in _IGNORED}
            if issubclass(entry, BaseModel):  # leave out pydantic's own machinery
                members = {
                    n: m for n, m in members.items() if isinstance(m, FunctionType | property)
                }
                # Inherited settings stay out, so that adding a shared one outdates no run.
                own = entry.model_fields.keys() & inspect.get_annotations(entry).keys()
                members |= {name: entry.model_fields[name].default for name in own}
            yield from sorted(members.items())
        else:
            yield from (type(entry), getattr(entry, "__dict__", None))

    def looked_up(self, code: CodeType, scope: dict[str, Any]) -> Iterator[Any]:
        attributes = _names(code, "LOAD_ATTR", "LOAD_METHOD")
        for found in (scope.get(name) for name in _names(code, "LOAD_GLOBAL", "LOAD_NAME")):
            yield found
            if isinstance(found, ModuleType) and not self.is_library(found):
                yield from (vars(found).get(name) for name in attributes)
