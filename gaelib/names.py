"""Looking things up by name, with errors that say what was probably meant."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from typing import Any, TypeVar

T = TypeVar("T")


def unknown(kind: str, name: object, known: Iterable[str]) -> ValueError:
    by_lower = {option.lower(): option for option in known}
    close = get_close_matches(str(name).lower(), by_lower, n=1)
    hint = f" Did you mean {by_lower[close[0]]!r}?" if close else ""
    return ValueError(f"Unknown {kind} {name!r}.{hint} Known: {', '.join(by_lower.values())}.")


def match(kind: str, name: str, known: Iterable[str]) -> str:
    """The member of `known` that `name` spells, in any letter case."""
    known = list(known)
    for option in known:
        if option.lower() == str(name).lower():
            return option
    raise unknown(kind, name, known)


class Registry(dict[str, T]):
    """A dictionary of methods or parts that users can add to."""

    def __init__(self, kind: str, entries: dict[str, T]) -> None:
        super().__init__(entries)
        self.kind = kind
        self.built_in = frozenset(entries)

    def __missing__(self, name: str) -> T:
        raise unknown(self.kind, name, self)

    def add(self, name: str, entry: T) -> None:
        if name.lower() in self.built_in:
            raise ValueError(f"{name!r} is a built-in {self.kind}: choose another name.")
        self[name] = entry

    def adopt(self, entry: Any) -> str:
        """The name of `entry`, which is a name, `module:attribute`, or the object itself."""
        if not isinstance(entry, str):
            if not hasattr(entry, "__qualname__"):
                raise ValueError(f"The {self.kind} must be a name, class or function: {entry!r}.")
            names = [name for name, known in self.items() if known is entry]
            name = names[0] if names else f"{entry.__module__}:{entry.__qualname__}"
            self[name] = entry
            return name
        module, colon, attribute = entry.partition(":")
        if not colon:
            return entry if entry in self else match(self.kind, entry, self)
        try:
            self[entry] = getattr(import_module(module), attribute)
        except (ImportError, AttributeError) as error:
            if entry not in self:
                raise ValueError(f"Cannot import the {self.kind} {entry!r}: {error}.") from error
        return entry
