"""Options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

from typer import Option

Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Override a setting; repeatable.")
]
Device = Annotated[str | None, Option(help="auto (the default), cpu, cuda or cuda:N.")]
Command = Callable[..., None]


def with_options(group: type) -> Callable[[Command], Command]:
    """Shows typer the fields of the dataclass `group` in place of a command's first parameter."""

    def decorate(command: Command) -> Command:
        shared = inspect.signature(group).parameters
        own = list(inspect.signature(command).parameters.values())[1:]

        @functools.wraps(command)
        def wrapper(**options: Any) -> None:
            command(group(**{name: options.pop(name) for name in shared}), **options)

        parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*shared.values(), *own)]
        wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return wrapper

    return decorate
