"""A hash of a user's method, part or task, so that an edit never gets an old score.

It is the hash of a pickle. Pickle writes data by value, and here the user's own classes, functions
and modules are written by value too. What cannot be pickled has no hash, and is always run again.
"""

import dis
import importlib
import inspect
import io
import pickle
import sys
import sysconfig
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import xxhash
from pydantic import BaseModel
from torch import Tensor

from gaelib.data.clean import fingerprint

_INSTALLED = {sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")}
_BOOKKEEPING = {
    "__module__", "__doc__", "__dict__", "__weakref__", "__firstlineno__", "__slotnames__",
    "__annotations__", "__annotations_cache__", "__annotate_func__", "__static_attributes__",
    "__dataclass_fields__", "__dataclass_params__", "_abc_impl",
}  # fmt: skip


def code_hash(entry: Any) -> str | None:
    content = io.BytesIO()
    try:
        _ByValue(content, _package(entry)).dump(entry)
    except Exception:  # pickling runs the objects' own code, which can raise anything
        return None
    return xxhash.xxh3_128_hexdigest(content.getbuffer())


def _package(entry: Any) -> str:
    module = entry.__name__ if isinstance(entry, ModuleType) else getattr(entry, "__module__", None)
    return (module or "__main__").partition(".")[0]


def _own(entry: type) -> Iterator[tuple[str, Any]]:
    return (item for item in vars(entry).items() if item[0] not in _BOOKKEEPING)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _instructions(inner)


class _ByValue(pickle.Pickler):
    def __init__(self, file: io.BytesIO, package: str) -> None:
        super().__init__(file)
        self.fast = True  # no back-references, which depend on what Python happens to share
        self.package = package
        self.seen: dict[int, Any] = {}

    def is_library(self, entry: Any) -> bool:
        package = _package(entry)
        if package in {"gaelib", "torch", "torch_geometric", *sys.stdlib_module_names}:
            return True
        file = getattr(sys.modules.get(package), "__file__", None)
        installed = bool(file) and any(Path(str(file)).is_relative_to(home) for home in _INSTALLED)
        return installed and package != self.package

    def persistent_id(self, entry: Any) -> Any:
        """What to write in the place of `entry`, or None for pickle's own way."""
        if isinstance(entry, Tensor):
            return fingerprint(entry.detach().cpu())
        if isinstance(entry, set | frozenset):
            return sorted(entry, key=repr)
        if isinstance(entry, CodeType):
            return entry.co_code, entry.co_names, entry.co_varnames, entry.co_consts
        if isinstance(entry, property):
            return [entry.fget]
        if isinstance(entry, cached_property):
            return [entry.func]
        if isinstance(entry, type | FunctionType | ModuleType):
            if id(entry) in self.seen:
                return list(self.seen).index(id(entry))
            self.seen[id(entry)] = entry
            return [_package(entry), entry.__name__, *self.members(entry)]
        # Static methods, and functions under a cache.
        return (
            [entry.__wrapped__]
            if inspect.isroutine(entry) and hasattr(entry, "__wrapped__")
            else None
        )

    def members(self, entry: Any) -> Iterator[Any]:
        if isinstance(entry, FunctionType):  # a library's decorator holds the user's function here
            yield [cell.cell_contents for cell in entry.__closure__ or ()]
        if self.is_library(entry):
            yield getattr(entry, "__module__", None), getattr(entry, "__qualname__", None)
        elif isinstance(entry, FunctionType):
            yield entry.__code__, entry.__defaults__, entry.__kwdefaults__, vars(entry)
            for step in _instructions(entry.__code__):
                if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                    yield entry.__globals__.get(step.argval)
                elif step.opname == "IMPORT_NAME":
                    yield importlib.import_module(step.argval)
        elif isinstance(entry, ModuleType):
            yield {name: value for name, value in vars(entry).items() if name[:2] != "__"}
        elif issubclass(entry, BaseModel):  # without pydantic's machinery
            own = FunctionType | property | classmethod | staticmethod
            yield entry.__bases__, [value for _, value in _own(entry) if isinstance(value, own)]
            added = entry.model_fields.keys() & inspect.get_annotations(entry).keys()
            yield [entry.model_fields[name].default for name in sorted(added)]
        else:
            yield entry.__bases__
            yield sorted(_own(entry))
