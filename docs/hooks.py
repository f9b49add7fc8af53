"""What `make docs` adds to these pages: the README, the report, and the API reference."""

import inspect
import os
import re
from importlib import import_module
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files
from pygments.formatters import HtmlFormatter

from gaelib.methods import METHODS

ROOT = Path(__file__).parents[1]
ELSEWHERE = {"index.md": ROOT / "README.md", "report.md": ROOT / "reports" / "README.md"}


def _entries(module: str) -> list[str]:
    """One for each name that the module exports, so that none can be forgotten."""
    return [f"::: {module}.{name}" for name in sorted(import_module(module).__all__, key=str.lower)]


def _reference() -> str:
    return "\n\n".join(
        [
            "# API reference",
            "## The package gaelib",
            *_entries("gaelib"),
            "## Methods",
            *(f"`{name}`: {inspect.getdoc(method)}" for name, method in METHODS.items()),
            "## Tables and figures",
            *_entries("gaelib.display"),
            "## Writing a notebook",
            *_entries("gaelib.notebook"),
        ]
    )


def on_files(files: Files, config: Any) -> Files:
    for name, path in ELSEWHERE.items():
        files.append(File.generated(config, name, abs_src_path=str(path)))
    for path in (ROOT / "reports" / "figures").glob("*.png"):
        files.append(File.generated(config, path.name, abs_src_path=str(path)))
    themes = {"light": "default", "dark": "github-dark"}
    rules = [
        rule
        for theme, style in themes.items()
        for rule in HtmlFormatter(style=style).get_token_style_defs(
            f"[data-bs-theme={theme}] .highlight"
        )
    ]
    files.append(File.generated(config, "code.css", content="\n".join(rules)))
    files.append(File.generated(config, "api.md", content=_reference()))
    return files


def on_page_markdown(markdown: str, page: Any, config: Any, files: Files) -> str:
    """Links are written for the repository. One to a file outside the site becomes its path."""
    in_site = {Path(file.abs_src_path): file.src_uri for file in files if file.abs_src_path}

    def relink(link: re.Match) -> str:
        text, (target, _, anchor) = link[1], link[2].partition("#")
        path = Path(os.path.normpath(Path(page.file.abs_src_path).parent / target))
        if path in in_site:
            return f"[{text}]({in_site[path]}{'#' * bool(anchor)}{anchor})"
        # A link to nothing is left for mkdocs to report.
        return f"{text} (`{path.relative_to(ROOT).as_posix()}`)" if path.exists() else link[0]

    return re.sub(r"\[([^\[\]]*)\]\((?!\w+:|#)([^()\s]+)\)", relink, markdown)
