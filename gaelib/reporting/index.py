"""index.html: one page with every table and figure in an output folder."""

from pathlib import Path

from gaelib.files import write_text
from gaelib.reporting.table import TEMPLATES


def write_index(out: Path, names: list[str], failures: dict[str, str]) -> Path:
    """Lists those of the notebooks `names` that have been run into `out`, now or before."""

    def files(kind: str, name: str, pattern: str) -> list[Path]:
        paths = [] if name in failures else (out / kind / name).glob(pattern)
        return sorted(paths, key=lambda path: (path.stem not in ("live", "paper"), path.stem))

    sections = [
        {
            "name": name,
            "failure": failures.get(name),
            "tables": [
                (path.relative_to(out).with_suffix("").as_posix(), path.read_text(encoding="utf-8"))
                for path in files("tables", name, "*.html")
            ],
            "figures": [
                path.relative_to(out).as_posix() for path in files("figures", name, "*.png")
            ],
        }
        for name in names
        if (out / "notebooks" / f"{name}.ipynb").exists()
    ]
    write_text(out / "index.html", TEMPLATES.get_template("index.html").render(sections=sections))
    return out / "index.html"
