"""Verdicts, claims and the report, on made-up runs."""

import pandas as pd
import pytest
from frames import runs, texts

from gaelib_papers import Claim, PaperTable, findings, gaps, overview
from gaelib_papers.claims import claims_summary, claims_table
from gaelib_papers.tables import tally


def cell(frame, method="maskgae", dataset="Cora", table=("lrgae", 4)):
    return PaperTable(*table, frame).cells.set_index(["method", "dataset"]).loc[method, dataset]


@pytest.mark.parametrize(
    "fields, verdict",  # the paper has 84.4 ± 1.5 on Cora, and 82.9 ± 0.4 on PubMed
    [
        ({"values": [83.0]}, "reproduced"),
        ({"values": [82.8], "optimistic": [83.0]}, "protocol"),
        ({"values": [82.0], "optimistic": [82.8]}, "below"),
        ({"values": [82.0], "dataset": "PubMed"}, "reproduced"),
        ({"values": [81.8], "dataset": "PubMed"}, "below"),
        ({"values": [90.0], "source": "ours", "preset": "tuned"}, "matched with our settings"),
        ({"values": [80.0], "optimistic": [90.0], "source": "ours", "preset": "tuned"}, "below"),
        ({"method": "graphmae", "dataset": "Physics"}, "new"),
        ({"method": "raw"}, "new"),
        ({"variant": "epochs=1"}, "not run"),
        ({"current": False}, "not run"),
        ({"preset": "original"}, "not run"),
        ({"method": "graphmae", "dataset": "Physics", "variant": "epochs=300"}, "new"),
        ({"method": "graphmae", "dataset": "Physics", "variant": "width=8"}, "not run"),
    ],
)
def test_verdicts(fields, verdict):
    where = {key: fields[key] for key in ("method", "dataset") if key in fields}
    assert cell(runs(**fields), **where)["verdict"] == verdict


def test_the_optimistic_reading_explains_no_gap_in_a_paper_that_chose_on_validation():
    assert cell(runs(values=[80.0], optimistic=[90.0]), table=("colagae", 2))["verdict"] == "below"


def test_a_cells_preset_is_fixed_by_rule_and_not_by_its_scores():
    scores = {"tuned": 90.0, "paper": 80.0, "original": 70.0}
    frame = pd.concat(runs(values=[value], preset=preset) for preset, value in scores.items())
    assert cell(frame)["value"] == 80 and cell(frame, table=("colagae", 2))["value"] == 70


def test_only_three_seeds_at_the_authors_settings_count_in_the_headline():
    ours = runs("s2gae", preset="tuned", source="ours")
    frame = pd.concat([runs(), runs("lrgae6", [50.0] * 3), runs("lrgae7", [85.0] * 2), ours])
    table = PaperTable("lrgae", 4, frame)
    assert tally(table.cells) == (
        "Of 71 quoted figures, 2 have three seeds or more at the authors' settings: 1 reproduced "
        "and 1 below. Of the rest, 1 is run on our own settings (1 matched), 1 is provisional and "
        "67 are not run."
    )
    marks = {name: cells[0].split()[-1] for name, cells in texts(table.table()).items()}
    assert [marks[name] for name in ("MaskGAE", "lrGAE 6", "lrGAE 7", "S2GAE")] == [
        *"✓▼",
        "✓?",
        "○",
    ]


def test_a_live_run_has_the_quoted_figure_beside_it_and_keeps_a_users_row():
    live = pd.concat([runs(), runs("mine"), runs("gae", variant="epochs=1")])
    table = PaperTable("colagae", 2, live).beside(live[live["method"] != "gae"])
    assert [row[1].note for row in table.rows] == ["quoted 84.0 ± 0.2†", ""]
    assert "MaskGAE's repository" in table.caption and table.rows[1][0].text == "mine"
    assert texts(PaperTable("lrgae", 4, live).beside(live))["GAE"] == ["85.0 ± 1.0 ○"]


def options(gains, methods="xyz"):
    return pd.concat(
        runs(method, [80 + sign * gain for gain in own], option=option)
        for method, own in zip(methods, gains)
        for option, sign in [("new", 1), ("old", 0)]
    )


@pytest.mark.parametrize(
    "gains, verdict",
    [
        ([[2, 2.1, 1.9], [1, 1.1, 0.9], [0, 1, -1]], "supported"),
        ([[2, 2.1, 1.9], [-1, -1.1, -0.9], [0, 1, -1]], "inconclusive"),
        ([[2, 2.1, 1.9], [-1, -1.1, -0.9], [-2, -2.1, -1.9]], "contradicted"),
        ([[2, 2], [2, 2], [2, 2]], "too few seeds"),
    ],
)
def test_a_claim_about_two_of_three_methods(gains, verdict):
    claim = Claim("New is better", [("new", "old")], needed=2)
    assert claims_table(options(gains), [claim]).rows[0][1].text == verdict


def test_an_inconclusive_claim_says_how_small_its_effect_is():
    table = claims_table(options([[0, 1, -1]]), [Claim("New is better", [("new", "old")])])
    assert table.rows[0][1].note == "Cora; within ±2.5"  # Student's t is 4.30 for three seeds
    assert "2.5 points" in claims_summary(table)


def test_two_seeds_support_no_claim_about_the_spread():
    claim = Claim("New varies more", [("new", "old")], of_spread=True)
    assert claims_summary(claims_table(options([[5, -5]]), [claim])).startswith("No claim")
    four = claims_table(options([[5, -5, 4, -4]]), [claim])
    assert "Supported: “New varies more” (Cora)" in claims_summary(four)
    assert four.rows[0][2].note == "seeds 0 to 3"


def test_a_wide_gap_gets_a_cause_only_where_its_check_bears_that_out():
    low = [runs(method, [40.0] * 3) for method in ("maskgae", "s2gae")]
    checks = [runs("maskgae", [80.0], preset="original"), runs("s2gae", [41.0], preset="original")]
    frame = pd.concat([*low, *checks, runs("lrgae7", [82.5] * 3)])
    known, unknown = gaps.causes(overview.all_cells([PaperTable("lrgae", 4, frame)]), frame)
    assert [*texts(known.table).values()][0][-1] == "80.0" and "own settings" in known.title
    assert unknown.title == "No cause found" and list(unknown.table.data["method"]) == ["S2GAE"]
    assert unknown.table.data.iloc[0, -1] == "optimistic (+0.0); original (+1.0)"


def test_a_check_is_set_against_the_same_seeds():
    frame = pd.concat([runs("maskgae", [80.0, 20.0]), runs("maskgae", [80.0], preset="original")])
    (cause,) = gaps.causes(overview.all_cells([PaperTable("lrgae", 4, frame)]), frame)
    assert cause.title == "No cause found"


def test_our_best_method_is_chosen_on_the_validation_scores_of_shared_seeds():
    frame = pd.concat(
        [
            runs("gae", [90.0] * 3, validation=80.0),
            runs("maskgae", [70.0] * 4, validation=[81.0, 81.0, 81.0, 0.0]),
            runs("lrgae7", [95.0], validation=99.0),
            runs("raw", [75.0] * 3, validation=85.0),
            runs("propagation", [72.0] * 3, validation=86.0),
        ]
    )
    best = overview.best_against_best(frame)
    assert best.data[["method", "seeds", "ours"]].values.tolist() == [["MaskGAE", 4, 70]]
    assert "0 of the 1" in best.caption and best.data["floor"].item() == 72


def test_the_findings_are_those_of_their_tables():
    rows = [("gae", "Cora", 80, 81, 3), ("gae", "CS", 90, 94.4, 3), ("s2gae", "CS", 50, 99, 2)]
    cells = pd.DataFrame(rows, columns=["method", "dataset", "value", "optimistic", "n"])
    cells = cells.assign(
        table="lrGAE 9", task="clustering", metric="nmi", preset="paper", authors=True
    )
    text, table = findings.choosing_on_test(cells)
    assert "+2.7 in clustering" in text and "4.4 points" in text
    assert table.data["cells"].tolist() == [2]
    floors = cells.assign(method="raw", value=[85, 70, 70], variant="", source="ours", current=True)
    text, table = findings.over_floors(
        cells, floors.merge(pd.DataFrame({"seed": range(3)}), "cross")
    )
    assert text.startswith("1 of 2 ") and table.data["median"].tolist() == [7.5]
