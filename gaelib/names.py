"""Looking things up by name, with errors that say what was probably meant."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from typing import Any
from weakref import WeakValueDictionary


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


class Named(str):
    """The name of a user's class or function, which carries that `entry` along, even to workers."""

    entry: Any

    @classmethod
    def of(cls, name: str, entry: Any) -> Named:
        named = cls(name)
        named.entry = entry
        return named


class Registry[T](dict[str, T]):
    """A dictionary of methods, parts or tasks that users can add to."""

    def __init__(self, kind: str, entries: dict[str, T]) -> None:
        super().__init__(entries)
        self.kind = kind
        self.built_in = frozenset(entries)
        # What this process has been handed. A saved model may name these without any import.
        self.met: WeakValueDictionary[str, Any] = WeakValueDictionary()

    def __getstate__(self) -> dict[str, Any]:
        """A user's `Settings` class takes registries along to a worker, which has met nothing."""
        return vars(self) | {"met": {}}

    def __getitem__(self, name: str) -> T:
        return self.find(name).entry

    def add(self, name: str, entry: T) -> None:
        if name.lower() in self.built_in:
            raise ValueError(f"{name!r} is a built-in {self.kind}: choose another name.")
        self[name] = entry

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name in self.met

    def find(self, name: str) -> Named:
        """A name that is already known. This imports nothing."""
        if isinstance(name, Named):
            return name
        if name not in self:
            raise unknown(self.kind, name, self)
        return Named.of(name, self.get(name) or self.met[name])

    def adopt(self, entry: Any) -> str:
        """The name of `entry`, which is a name, `module:attribute`, or the object itself."""
        if isinstance(entry, Named):
            return entry
        if not isinstance(entry, str):
            if not hasattr(entry, "__qualname__"):
                raise ValueError(f"The {self.kind} must be a name, class or function: {entry!r}.")
            names = [name for name, known in self.items() if known is entry]
            name = names[0] if names else f"{entry.__module__}:{entry.__qualname__}"
        elif ":" not in entry:
            name = entry if entry in self else match(self.kind, entry, self)
            entry = self[name]
        else:
            name, (module, _, attribute) = entry, entry.partition(":")
            try:
                entry = getattr(import_module(module), attribute)
            except (ImportError, AttributeError) as error:
                if name not in self:
                    raise ValueError(f"Cannot import the {self.kind} {name!r}: {error}.") from error
                entry = self[name]
        if name in self.built_in:
            return name
        if name not in self.keys():  # noqa: SIM118
            self.met[name] = entry
        return Named.of(name, entry)
