"""The figures of the README and the report are those of the shipped records."""

from pathlib import Path

import gaelib
from gaelib import report, reporting
from gaelib.files import REPORTS
from gaelib.reporting import gaps, overview
from gaelib.reporting.speed import summary_table
from gaelib.speed.timing import read_timings

README = (Path(__file__).parents[1] / "README.md").read_text(encoding="utf-8")


def test_scores():
    runs = gaelib.results()
    for method, paper, title, table in [
        ("maskgae", "lrgae", "link AUC", 3),
        ("maskgae", "lrgae", "node accuracy", 4),
        ("maskgae", "lrgae", "clustering NMI", 9),
        ("colagae", "colagae", "link AUC", 3),
        ("colagae", "colagae", "node accuracy", 2),
    ]:
        cells = reporting.against_published(runs, paper, table)
        cell = cells[(cells["method"] == method) & (cells["dataset"] == "Cora")].iloc[0]
        ours = f"{cell['value']:.1f} ± {cell['std']:.1f} | {cell['n']:.0f}"
        others = f"{cell['optimistic']:.1f} | {cell['published']:.1f}"
        assert f"| {method} | {title} | {ours} | {others} |" in README


def test_speed():
    summary = summary_table(read_timings()).data.query("device == 'cpu' and timed == 'fit'")
    (row,) = summary[summary["methods"] == "gae, maskgae, lrgae7"].itertuples()
    assert f"{row.speedup:.1f} times as fast" in README
    assert f"from {row.lowest:.1f} to {row.highest:.1f}" in README


def test_the_report_is_in_step_with_the_records():
    text, figures = report.render()
    assert text == (REPORTS / "README.md").read_text(encoding="utf-8"), "Run make report."
    assert all((REPORTS / "figures" / file).is_file() for file in figures)


def test_the_tables_are_full_and_each_wide_gap_has_a_cause():
    runs = gaelib.results()
    cells = overview.all_cells(runs)
    assert cells.query("verdict == 'not run'")["dataset"].str.startswith("ogbn").all()
    assert gaps.UNDIAGNOSED["title"] not in [cause.title for cause in gaps.causes(cells, runs)]
    counts = cells["verdict"].value_counts()
    reached = counts[["reproduced", "protocol", "matched with our settings"]].sum()
    assert f"We reach {reached} of the {reached + counts['below']} quoted figures" in README
    assert f"{counts['reproduced']} with the authors' settings" in README
