"""A method's name together with its checked settings."""

from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from gaelib.methods import METHODS, Method
from gaelib.methods.plain import as_method, is_plain
from gaelib.methods.settings import Settings
from gaelib.names import unknown


@dataclass(frozen=True)
class Recipe:
    """`source` is "released", "described", "ours" or "user"; `variant` spells out overrides."""

    method: str
    preset: str
    source: str
    variant: str
    settings: Settings
    trains_as: str = "node_classification"

    @property
    def work(self) -> int:
        """A rough guide to its time, beside other recipes on the same data."""
        return max(1, self.settings.epochs) * (getattr(self.settings, "width", None) or 1)


def method_class(name: str) -> type[Method]:
    method = METHODS[name]
    if isinstance(method, type) and issubclass(method, Method):
        return method
    if not is_plain(method):
        raise ValueError(
            f"The method {name!r} must be a subclass of gaelib.Method, or a torch module with "
            "forward(x, edge_index) and loss(x, edge_index)."
        )
    return as_method(method)


def validate(name: str, values: dict[str, Any], from_file: bool = False) -> Settings:
    schema = method_class(name).Settings
    for key in values:
        if key not in schema.model_fields:
            raise unknown(f"{name} setting", key, schema.model_fields)
    try:
        return schema.model_validate(  # type: ignore[return-value]
            values, context={"from_file": from_file}
        )
    except ValidationError as error:
        first = error.errors()[0]
        where = f"{first['loc'][0]}={first['input']!r}" if first["loc"] else "settings"
        reason = first["msg"].removeprefix("Value error, ").rstrip(".")
        raise ValueError(f"Bad {where} for {name}: {reason}.") from None
