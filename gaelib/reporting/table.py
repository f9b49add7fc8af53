"""A table that renders as HTML, Markdown, LaTeX and CSV, with all text kept as text."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader

from gaelib.files import write_text

TEMPLATES = Environment(
    loader=PackageLoader("gaelib.reporting"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
    | {"±": r"$\pm$", "·": r"$\cdot$", "–": "--", "×": r"$\times$", "\n": " "}
)


@dataclass
class Entry:
    """`rank` is 1 for the best of its column and 2 for the second best."""

    text: str
    notes: tuple[str, ...] = ()
    rank: int = 0


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*\[\]|<>&$~]|\b_|_\b)", r"\\\1", " ".join(text.split()))


def _latex(text: str) -> str:
    return text.translate(_LATEX)


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and re.match(r"[=+\-@\t\r]", value) else value


@dataclass
class Table:
    """`data` holds the unrounded figures, and is what the CSV file contains."""

    caption: str
    header: list[str]
    rows: list[list[Entry]]
    data: pd.DataFrame

    def __repr__(self) -> str:
        marks = {1: " *", 2: " +"}
        texts = [[entry.text + marks.get(entry.rank, "") for entry in row] for row in self.rows]
        return pd.DataFrame(texts, columns=self.header).to_string(index=False)

    def _repr_html_(self) -> str:
        return TEMPLATES.get_template("table.html").render(table=self)

    def markdown(self) -> str:
        def cell(entry: Entry) -> str:
            text = {1: "**{}**", 2: "<ins>{}</ins>"}.get(entry.rank, "{}")
            notes = (f"<br><sub>{_markdown(note)}</sub>" for note in entry.notes)
            return text.format(_markdown(entry.text)) + "".join(notes)

        lines = [map(_markdown, self.header), ["---"] * len(self.header)]
        lines += [map(cell, row) for row in self.rows]
        body = "".join(f"| {' | '.join(line)} |\n" for line in lines)
        return f"{_markdown(self.caption)}\n\n{body}"

    def latex(self) -> str:
        def cell(entry: Entry) -> str:
            text = {1: r"\textbf{%s}", 2: r"\underline{%s}"}.get(entry.rank, "%s")
            lines = [text % _latex(entry.text), *(rf"{{\tiny {_latex(n)}}}" for n in entry.notes)]
            return r"\shortstack{" + r"\\".join(lines) + "}" if entry.notes else lines[0]

        header = " & ".join(map(_latex, self.header))
        body = "".join(" & ".join(map(cell, row)) + " \\\\\n" for row in self.rows)
        return (
            f"\\begin{{table}}\n\\caption{{{_latex(self.caption)}}}\n"
            f"\\begin{{tabular}}{{l{'c' * (len(self.header) - 1)}}}\n"
            f"\\hline\n{header} \\\\\n\\hline\n{body}\\hline\n\\end{{tabular}}\n\\end{{table}}\n"
        )

    def save(self, stem: Path) -> None:
        csv = self.data.map(_inert).rename(columns=_inert).to_csv(index=False, lineterminator="\n")
        texts = {"csv": csv, "md": self.markdown(), "tex": self.latex(), "html": self._repr_html_()}
        for suffix, text in texts.items():
            write_text(stem.with_name(f"{stem.name}.{suffix}"), text)
