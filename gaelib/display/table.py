"""A table that renders as HTML, Markdown, LaTeX and CSV, with all text kept as text."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader

from gaelib.files import write_text
from gaelib.output import FORMULA

_TEMPLATES = Environment(
    loader=PackageLoader("gaelib.display"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_SYMBOLS = {
    "±": "pm", "·": "cdot", "×": "times", "✓": "surd", "≈": "approx", "○": "circ", "▲": "uparrow",
    "▼": "downarrow", "†": "dagger", "α": "alpha", "β": "beta", "γ": "gamma",
}  # fmt: skip
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
    | {symbol: f"$\\{name}$" for symbol, name in _SYMBOLS.items()}
    | {"–": "--", "“": "``", "”": "''", "\n": " "}
)
SCREEN_LINES = 32  # of a table, in JupyterLab on a small laptop
# Red, green and blue of a tint that is laid over the page, so that it suits light and dark themes.
GREEN, AMBER, BLUE, RED = "0,170,80", "235,180,0", "50,140,255", "245,50,50"


@dataclass(frozen=True)
class Mark:
    """A judgement on a cell. The table's key gives its `meaning`."""

    symbol: str
    meaning: str
    tint: str = ""


@dataclass
class Entry:
    """`note` is a second line, `tip` a tooltip, and `rank` 1 or 2 for the best of a column."""

    text: str
    note: str = ""
    tip: str = ""
    rank: int = 0
    marks: tuple[Mark, ...] = ()

    @property
    def symbols(self) -> str:
        return "".join(mark.symbol for mark in self.marks)


def as_markdown(text: str) -> str:
    """Markdown that reads as `text` does."""
    return re.sub(r"([\\`*\[\]|<>&$~]|\b_|_\b)", r"\\\1", " ".join(text.split()))


def _latex(text: str) -> str:
    return text.translate(_LATEX)


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and re.match(FORMULA, value) else value


@dataclass
class Table:
    """A table that shows itself in a notebook. `data` holds the unrounded figures."""

    caption: str
    header: list[str]
    rows: list[list[Entry]]
    data: pd.DataFrame

    @property
    def key(self) -> list[Mark]:
        """The marks that some cell has."""
        used = {mark for row in self.rows for entry in row for mark in entry.marks}
        return sorted(used, key=lambda mark: ("✓≈○▲▼".find(mark.symbol) % 9, mark.symbol))

    @property
    def rows_per_screen(self) -> int:
        lines = sum(1 + any(entry.note for entry in row) for row in self.rows)
        return math.ceil(len(self.rows) / max(1, math.ceil(lines / SCREEN_LINES)))

    def _caption_and_key(self) -> str:
        return " ".join([self.caption, *(f"{m.symbol} {m.meaning}." for m in self.key)]).strip()

    def __repr__(self) -> str:
        texts = [[f"{entry.text} {entry.symbols}".strip() for entry in row] for row in self.rows]
        return pd.DataFrame(texts, columns=self.header).to_string(index=False)

    def _repr_html_(self) -> str:
        return _TEMPLATES.get_template("table.html").render(table=self)

    def markdown(self) -> str:
        """The table in GitHub's Markdown."""

        def cell(entry: Entry) -> str:
            text = {1: "**{}**", 2: "<ins>{}</ins>"}.get(entry.rank, "{}")
            first = f"{text.format(as_markdown(entry.text))} {entry.symbols}".strip()
            return f"{first}<br><sub>{as_markdown(entry.note)}</sub>" if entry.note else first

        lines = [map(as_markdown, self.header), ["---"] * len(self.header)]
        lines += [map(cell, row) for row in self.rows]
        body = "".join(f"| {' | '.join(line)} |\n" for line in lines)
        return f"{as_markdown(self._caption_and_key())}\n\n{body}"

    _repr_markdown_ = markdown

    def latex(self) -> str:
        r"""A LaTeX table that needs only `\usepackage{booktabs}`."""

        def cell(entry: Entry) -> str:
            text = {1: r"\textbf{%s}", 2: r"\underline{%s}"}.get(entry.rank, "%s")
            return f"{text % _latex(entry.text)} {_latex(entry.symbols)}".strip()

        body = []
        for row in self.rows:
            body.append(" & ".join(map(cell, row)) + r" \\")
            if any(entry.note for entry in row):
                body.append(" & ".join(rf"{{\scriptsize {_latex(e.note)}}}" for e in row) + r" \\")
        lines = [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{_latex(self._caption_and_key())}}}",
            rf"\begin{{tabular}}{{l{'c' * (len(self.header) - 1)}}}",
            r"\toprule",
            " & ".join(map(_latex, self.header)) + r" \\",
            r"\midrule",
            *body,
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"

    def save(self, stem: str | Path) -> None:
        """Writes `stem`.csv, .md, .tex and .html."""
        csv = self.data.map(_inert).rename(columns=_inert).to_csv(index=False, lineterminator="\n")
        texts = {"csv": csv, "md": self.markdown(), "tex": self.latex(), "html": self._repr_html_()}
        for suffix, text in texts.items():
            write_text(Path(f"{stem}.{suffix}"), text)


def frame_table(frame: pd.DataFrame, caption: str = "", decimals: int = 1) -> Table:
    """Any data frame as a table that can be shown and saved."""

    def text(value: object) -> str:
        if pd.isna(value):
            return "–"
        if isinstance(value, float | int) and not isinstance(value, bool):
            return f"{value:,.{decimals if isinstance(value, float) else 0}f}"
        return str(value)

    rows = [[Entry(text(value)) for value in row] for row in frame.astype(object).values]
    return Table(caption, list(map(str, frame.columns)), rows, frame)


def pivot(
    rows: pd.Series, columns: pd.Series, entries: list[Entry], caption: str, data: pd.DataFrame
) -> Table:
    """Puts each entry in its row and column, which come in the order of their first mention."""
    placed = dict(zip(zip(rows, columns), entries))
    # The fullest row has the columns in their proper order.
    fullest = columns[rows == rows.value_counts().idxmax()] if entries else []
    titles = list(dict.fromkeys([*fullest, *columns]))
    body = [
        [Entry(row), *(placed.get((row, title), Entry("–")) for title in titles)]
        for row in rows.unique()
    ]
    return Table(caption, ["", *titles], body, data)
