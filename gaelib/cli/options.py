"""Options that several commands share."""

from typing import Annotated

from typer import Option

Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Override a setting; repeatable.")
]
Device = Annotated[str | None, Option(help="auto (the default), cpu, cuda or cuda:N.")]
