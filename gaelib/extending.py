"""Giving a user's method, part or task a name."""

from collections.abc import Callable
from typing import Any

from gaelib.methods import REGISTRIES
from gaelib.names import match
from gaelib.tasks import TASKS


def register[T](name: str, kind: str = "method") -> Callable[[T], T]:
    """A decorator that makes a method, part or task known by `name`, or replaces it.

    `kind` is "method", "encoder", "mask", "decoder", "loss", "negatives" or "task".
    """
    if not isinstance(name, str):
        raise TypeError('register takes a name: write @gaelib.register("my_method").')
    registries = REGISTRIES | {"task": TASKS}
    registry = registries[match("kind", kind, registries)]

    def add(entry: Any) -> Any:
        registry.add(name, entry)
        return entry

    return add
