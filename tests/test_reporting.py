import io

import pandas as pd
import pytest

from gaelib import notebook, reporting
from gaelib.reporting import gaps, overview


def runs(method="maskgae", values=(84.0, 85.0), optimistic=None, **fields):
    base = {"task": "node_classification", "dataset": "Cora", "metric": "accuracy", "epochs": 500}
    base |= {"preset": "paper", "variant": "", "source": "released", "method": method}
    scores = {"value": values, "optimistic": optimistic or values, "seed": range(len(values))}
    return pd.DataFrame(base | scores | fields)


def cell(frame, method="maskgae", dataset="Cora"):
    cells = reporting.against_published(frame, "lrgae", 4)
    return cells.set_index(["method", "dataset"]).loc[method, dataset]


@pytest.mark.parametrize(
    "fields, verdict",  # the paper has 84.4 ± 1.5 on Cora, and 82.9 ± 0.4 on PubMed
    [
        ({"values": [83.0]}, "reproduced"),
        ({"values": [82.8], "optimistic": [83.0]}, "protocol"),
        ({"values": [82.0], "optimistic": [82.8]}, "below"),
        ({"values": [82.0], "dataset": "PubMed"}, "reproduced"),
        ({"values": [81.8], "dataset": "PubMed"}, "below"),
        ({"values": [90.0], "source": "ours", "preset": "tuned"}, "matched with our settings"),
        ({"method": "graphmae", "dataset": "Physics"}, "new"),
        ({"method": "raw"}, "new"),
        ({"variant": "epochs=1"}, "not run"),
        ({"method": "graphmae", "dataset": "Physics", "variant": "epochs=300"}, "new"),
        ({"method": "graphmae", "dataset": "Physics", "variant": "width=8"}, "not run"),
    ],
)
def test_verdicts(fields, verdict):
    where = {key: fields[key] for key in ("method", "dataset") if key in fields}
    assert cell(runs(**fields), **where)["verdict"] == verdict


def test_a_cell_is_drawn_from_the_paper_preset_even_when_tuned_is_better():
    both = pd.concat([runs(values=[90.0, 91.0], preset="tuned"), runs(values=[80.0])])
    assert cell(both)[["preset", "n", "value"]].tolist() == ["paper", 1, 80]


def test_one_seed_shows_no_spread():
    (row,) = reporting.scores_table(runs(values=[84.0])).rows
    assert row[1].text == "84.0" and row[1].notes[0].startswith("n = 1 ")


def test_best_and_second_best_go_by_value_alone():
    frame = pd.concat([runs("a", [70.0], [99.0]), runs("b", [80.0, 82.0]), runs("c", [75.0])])
    table = reporting.scores_table(frame)
    assert "**81.0 ± 1.4**" in table.markdown() and "<ins>75.0</ins>" in table.markdown()
    assert r"\textbf{81.0 $\pm$ 1.4}" in table.latex() and "<u>75.0</u>" in table._repr_html_()


def test_variants_get_rows_of_their_own():
    table = reporting.scores_table(pd.concat([runs(), runs(variant="mask=edge")]))
    assert [row[0].text for row in table.rows] == ["maskgae", "maskgae mask=edge"]


def test_names_stay_text_in_every_format(tmp_path):
    name = r"=1+1 <script>$\input{x}$ | 5%_&"
    frame = runs(name, dataset=name)
    reporting.scores_table(frame).save(tmp_path / "t")
    saved = {path.suffix: path.read_text(encoding="utf-8") for path in tmp_path.iterdir()}
    assert "<script>" not in saved[".html"] and r"\<script\>\$" in saved[".md"]
    assert r"\input" not in saved[".tex"] and r"5\%\_\&" in saved[".tex"]
    assert pd.read_csv(tmp_path / "t.csv")["method"].item() == f"'{name}"
    reporting.scores_figure(frame).savefig(io.BytesIO())


PROFILES = {
    "demo": notebook.Grid(["Digits"], ["gae"], 2, "tuned", {"epochs": 5}),
    "quick": notebook.Grid(["Cora"], ["gae"], 2, "tuned"),
}


def test_naming_a_data_set_drops_the_demos_shortcuts():
    grid = notebook.choose_grid(PROFILES, "demo", "Cora, CiteSeer", "maskgae", 3)
    assert grid == notebook.Grid(["Cora", "CiteSeer"], ["maskgae"], 3, "paper", {})
    grid = notebook.choose_grid(PROFILES, "quick", "PubMed", seeds="4,5", settings="lr=1e-3")
    assert grid == notebook.Grid(["PubMed"], ["gae"], [4, 5], "tuned", {"lr": "1e-3"})


def test_expect_fails_outside_its_tolerance():
    notebook.expect(runs(), "accuracy", 1, maskgae=85)
    with pytest.raises(AssertionError, match="maskgae scored 84.5"):
        notebook.expect(runs(), "accuracy", 1, maskgae=86)


@pytest.mark.parametrize(
    "gains, verdict",
    [
        ([[2, 2.1, 1.9], [1, 1.1, 0.9], [0, 1, -1]], "supported"),
        ([[2, 2.1, 1.9], [-1, -1.1, -0.9], [0, 1, -1]], "inconclusive"),
        ([[2, 2.1, 1.9], [-1, -1.1, -0.9], [-2, -2.1, -1.9]], "contradicted"),
    ],
)
def test_a_claim_about_two_of_three_methods(gains, verdict):
    frames = [
        runs(method, [80 + sign * gain for gain in own], option=option)
        for method, own in zip("xyz", gains)
        for option, sign in [("new", 1), ("old", 0)]
    ]
    claim = reporting.Claim("New is better", [("new", "old")], needed=2)
    assert reporting.claims_table(pd.concat(frames), [claim]).rows[0][1].text == verdict


def test_a_method_that_does_not_apply_has_a_row_that_says_so():
    frame = runs(task="graph_classification", dataset="MUTAG")
    live = reporting.scores_table(frame, methods=["maskgae", "gigamae"])
    for table in live, reporting.paper_table(frame, "lrgae", 10):
        (row,) = (row for row in table.rows if row[0].text == "gigamae")
        assert {entry.text for entry in row[1:]} == {"not applicable"}


def test_a_wide_gap_is_listed_once_with_its_check():
    low = [runs("gae_f", [40.0]), runs("lrgae8", [40.0]), runs("maskgae", [82.5])]
    frame = pd.concat([*low, runs("gae_f", [60.0, 62.0], variant="probe_standardize=True")])
    known, unknown = gaps.causes(overview.all_cells(frame), frame)
    columns = ["method", "ours", "check"]
    check = "probe_standardize=True: 61.0 (n = 2)"
    assert known.table.data[columns].values.tolist() == [["gae_f", 40.0, check]]
    assert unknown.title == "Not yet diagnosed" and list(unknown.table.data["method"]) == ["lrgae8"]


def test_our_best_method_is_chosen_on_the_validation_scores_of_shared_seeds():
    frame = pd.concat(
        [
            runs("gae", [90.0] * 3, validation=80.0),
            runs("maskgae", [70.0] * 4, validation=[81.0, 81.0, 81.0, 0.0]),
            runs("lrgae7", [95.0], validation=99.0),
        ]
    )
    best = overview.best_against_best(frame.assign(preset="tuned")).data.set_index("dataset")
    chosen = best.loc["Cora", ["method", "n", "value", "matched"]]
    assert chosen.tolist() == ["maskgae", 4, 70, "no"]
