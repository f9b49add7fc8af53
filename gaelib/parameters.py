"""Reading the text that the command line and papermill pass for lists, flags and settings."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import TypeAdapter

PROFILES = ("demo", "quick", "full")


def parse_list(value: Any) -> list[str]:
    items = value if isinstance(value, list | tuple) else str(value or "").split(",")
    return [str(item).strip() for item in items if str(item).strip()]


def parse_flag(value: Any) -> bool:
    return TypeAdapter(bool).validate_python(value or False)


def parse_seeds(value: Any) -> int | list[int]:
    """A count ("3"), or a list ("4,5", or "4," for that seed alone)."""
    try:
        if isinstance(value, list | tuple) or "," in str(value):
            return [int(seed) for seed in parse_list(value)]
        return int(str(value))
    except ValueError:
        raise ValueError(f"seeds must be a count or a list such as 4,5; not {value!r}.") from None


def parse_settings(value: str | Iterable[str] | Mapping[str, Any] | None) -> dict[str, Any]:
    """KEY=VALUE items, in a list or separated by commas. Recipes convert the values."""
    if isinstance(value, Mapping):
        return dict(value)
    settings = {}
    for item in parse_list(value if isinstance(value, str) else ",".join(value or ())):
        key, equals, text = item.partition("=")
        if not equals:
            raise ValueError(f"A setting is written KEY=VALUE, not {item!r}.")
        settings[key.strip()] = text.strip()
    return settings
