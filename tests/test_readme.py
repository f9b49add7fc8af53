"""The README and the report are in step with the records. nbval checks the report's notebook."""

import pytest

from gaelib.files import REPORTS
from gaelib_papers import report


def test_the_headline():
    readme = (REPORTS.parent / "README.md").read_text(encoding="utf-8")
    assert report.BLOCK.findall(readme) == [report.headline()], "Run make report."


@pytest.fixture
def text():
    return (REPORTS / "README.md").read_text(encoding="utf-8")


def test_the_report_is_its_notebook(text):
    exported, figures = report.export()
    assert exported == text, "Run make report."
    assert figures == {file: (REPORTS / file).read_bytes() for file in figures} and figures


def test_the_report_says_which_figures_are_copies(text):
    assert "| 2 | MVGRL | GraphMAE's README | PubMed | accuracy |" in text
