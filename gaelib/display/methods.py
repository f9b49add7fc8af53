"""What a method is: its code and its settings."""

import inspect
import textwrap
from collections.abc import Iterable
from typing import Any

import pandas as pd
from IPython.display import Markdown

from gaelib.display.table import Entry, Table
from gaelib.display.titles import method_title
from gaelib.recipes import recipe


def source(*parts: Any) -> Markdown:
    """The code of functions or classes, as it runs, each under its name."""
    blocks = (
        f"# {part.__qualname__}, in {part.__module__}\n{textwrap.dedent(inspect.getsource(part))}"
        for part in parts
    )
    return Markdown("```python\n" + "\n".join(blocks) + "```")


def settings_table(
    methods: Iterable[str], task: str, dataset: str, keys: str, preset: str = "paper"
) -> Table:
    """The settings `keys`, separated by spaces, of each method's recipe. A dash: it has none.

    `preset` may list several with commas, and each method takes the first that it has.
    """
    found = []
    for method in methods:
        used = recipe(method, dataset, task, first_preset(method, dataset, task, preset))
        values = {key: getattr(used.settings, key, "–") for key in keys.split()}
        found.append({"name": method, **values, "preset": f"{used.preset} ({used.source})"})
    rows = [
        [
            Entry(method_title(row["name"])),
            *(Entry(f"{v:g}" if isinstance(v, float) else str(v)) for v in row.values()),
        ]
        for row in found
    ]
    caption = f"The main settings on {dataset}. gaelib.recipe(name, dataset, task) has them all."
    return Table(caption, ["", *found[0]], rows, pd.DataFrame(found))


def first_preset(method: Any, dataset: str | None, task: str, presets: str) -> str:
    """The first of `presets`, separated by commas, that has a recipe; else the last."""
    *preferred, last = presets.split(",")
    for preset in preferred:
        try:
            return recipe(method, dataset, task, preset).preset
        except ValueError:
            continue
    return last
