"""What `make docs` adds to these pages: the README, the report, and the API reference."""

import os
import re
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files
from pygments.formatters import HtmlFormatter

import gaelib

ROOT = Path(__file__).parents[1]
ELSEWHERE = {"index.md": ROOT / "README.md", "report.md": ROOT / "reports" / "README.md"}


def _reference() -> str:
    """An entry for each name that gaelib exports, so that none can be forgotten."""
    names = sorted(gaelib.__all__, key=str.lower)
    return "\n\n".join(
        [
            "# API reference",
            "## gaelib",
            *(f"::: gaelib.{name}" for name in names),
            "## Tables and figures",
            "::: gaelib.display",
            "## Writing a notebook",
            "::: gaelib.notebook",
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
