import io
import shutil
import subprocess

import pandas as pd
import pytest
from frames import runs, texts

import gaelib
from gaelib import display

AWKWARD = r"=1+1 <script>$\input{x}$ | 5%_& [a]"


def test_one_seed_shows_no_spread():
    table = display.scores_table(runs(values=[84.0]))
    assert texts(table) == {"MaskGAE": ["84.0"]} and "over 1 seed." in table.caption


def test_best_and_second_best_go_by_value_alone():
    frame = pd.concat([runs("a", [70.0], [99.0]), runs("b", [80.0, 82.0]), runs("c", [75.0])])
    table = display.scores_table(frame)
    assert "**81.0 ± 1.4**" in table.markdown() and "<ins>75.0</ins>" in table.markdown()
    assert r"\textbf{81.0 $\pm$ 1.4}" in table.latex() and "<u>75.0</u>" in table._repr_html_()


def test_whatever_differs_gets_a_row_or_a_column_of_its_own():
    methods = "gae", "a:GAE", "a:Net", "b:Net", "__main__:Ours"
    frame = pd.concat([runs(), runs(variant="mask=edge"), *map(runs, methods), runs(task="other")])
    table = display.scores_table(frame)
    assert [*texts(table)] == ["MaskGAE", "MaskGAE mask=edge", "GAE", *methods[1:4], "Ours"]
    assert table.header[1:] == ["Cora, node classification", "Cora, other"]


def test_a_row_names_only_the_overrides_that_set_it_apart():
    frame = pd.concat([runs(variant="epochs=3"), runs(variant="epochs=3,mask=edge")])
    assert [*texts(display.scores_table(frame))] == ["MaskGAE", "MaskGAE mask=edge"]


def test_a_finding_says_where_one_side_has_a_cheap_recipe():
    frame = pd.concat([runs(), runs("gae", preset="tuned")])
    assert display.finding(frame, "maskgae", "gae").endswith("On Cora, GAE has our tuned preset.")


def test_a_table_taller_than_a_screen_repeats_its_header():
    for count, headers in (30, 1), (40, 2):
        frame = pd.concat(runs(f"method {number}") for number in range(count))
        assert display.scores_table(frame)._repr_html_().count(">Cora</th>") == headers


def test_runs_on_different_splits_are_not_ranked_together():
    by_seed = ["a", "b", "c"]
    display.scores_table(pd.concat([runs(split=by_seed), runs("gae", split=by_seed)]))
    for show in display.scores_table, display.scores_figure, gaelib.leaderboard:
        with pytest.raises(ValueError, match="'maskgae' and 'gae' were scored on different splits"):
            show(pd.concat([runs(split=by_seed), runs("gae", split=["a", "b", "other"])]))


def test_runs_of_an_older_protocol_leave_every_table():
    frame = pd.concat([runs(), runs("gae", current=False)])
    assert [*texts(display.scores_table(frame))] == ["MaskGAE"]
    assert [*texts(gaelib.leaderboard(runs("mine"), shipped=frame))] == ["MaskGAE", "mine"]
    with pytest.raises(ValueError, match="older protocol"):
        gaelib.compare(frame, "maskgae", "gae")


def test_a_method_that_does_not_apply_has_a_row_that_says_so():
    frame = runs(task="graph_classification", dataset="MUTAG")
    table = display.scores_table(frame, methods=["maskgae", "gigamae"])
    assert texts(table)["GiGaMAE"] == ["not applicable"]


def test_names_stay_text_in_every_format(tmp_path):
    frame = runs(AWKWARD, dataset=AWKWARD)
    display.scores_table(frame).save(tmp_path / "t")
    saved = {path.suffix: path.read_text(encoding="utf-8") for path in tmp_path.iterdir()}
    assert "<script>" not in saved[".html"] and r"\<script\>\$" in saved[".md"]
    assert r"\input" not in saved[".tex"] and r"5\%\_\&" in saved[".tex"]
    assert pd.read_csv(tmp_path / "t.csv")["method"].item() == f"'{AWKWARD}"
    assert r"\<script\>" in display.finding(pd.concat([frame, runs()]), AWKWARD, "maskgae")
    display.scores_figure(frame).savefig(io.BytesIO())


def test_a_comparison_needs_three_seeds_and_says_which_it_used():
    frame = pd.concat(
        [runs("a:Ours", seed=[1, 4, 7]), runs("gae", [70.0 + s / 3 for s in range(8)])]
    )
    (row,) = gaelib.compare(frame, "Ours", "gae").itertuples()
    assert (row.verdict, row.seeds) == ("better", (1, 4, 7))
    assert display.comparison_table(frame, [("Ours", "gae")]).rows[0][1].note.endswith("1,4,7")
    assert display.finding(frame, "gae", "Ours") == "Against Ours, GAE is behind on Cora (-13.7)."
    two = frame[frame["seed"] < 7]  # equal differences, so an interval of no width
    assert gaelib.compare(two, "Ours", "gae")["verdict"].item() == "unclear"
    assert "three seeds" in display.finding(two, "Ours", "gae")
    assert not display.comparison_table(frame, [("Ours", "absent")]).rows


@pytest.fixture
def board():
    shipped = [
        runs("maskgae", [90.0, 91.1, 91.9]),
        runs("gae", [70.0, 71.1, 71.9]),
        runs("gae", [99.0, 99.0, 99.0], preset="tuned"),
        runs("gae", [98.0, 98.0, 98.0], variant="lr=1"),
        runs("s2gae", [86.0, 85.5, 84.0]),
        runs("dgi", [95.0]),
        runs("dgi", [60.0, 61.1, 61.9], preset="tuned"),
        runs("grace", [97.0]),
        runs("lrgae7", split="another"),
    ]
    return gaelib.leaderboard(runs(AWKWARD), shipped=pd.concat(shipped))


def test_a_leaderboard_ranks_and_tests_the_rows_of_the_same_split(board):
    assert [*texts(board).items()] == [
        ("GRACE", ["97.0 (1)"]),
        ("MaskGAE", ["91.0 ± 1.0 (3) ▲"]),
        ("S2GAE", ["85.2 ± 1.0 (3)"]),
        (AWKWARD, ["85.0 ± 1.0 (3)"]),
        ("GAE", ["71.0 ± 1.0 (3) ▼"]),
        ("DGI (tuned)", ["61.0 ± 1.0 (3) ▼"]),
    ]


def test_a_leaderboard_of_real_runs_finds_their_shipped_rivals(real):
    real("Cora")
    mine = gaelib.benchmark("link_prediction", "gae", "Cora", [1], epochs=1)
    board = gaelib.leaderboard(mine, methods=["gae", "maskgae"])
    assert [*texts(board)] == ["MaskGAE", "GAE", "GAE epochs=1"] and set(board.data["n"]) == {1}
    alone = gaelib.benchmark("link_prediction", "raw", {"Cora": gaelib.load("Karate")}, 1)
    assert [*texts(gaelib.leaderboard(alone))] == ["Raw features"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="no pdflatex")
def test_latex_compiles_with_booktabs_alone(board, tmp_path):
    pairs = display.comparison_table(pd.concat([runs(), runs("gae")]), [("gae", "maskgae")])
    head = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    text = f"{head}\n{board.latex()}{pairs.latex()}\\end{{document}}"
    (tmp_path / "t.tex").write_text(text, encoding="ascii")
    done = subprocess.run(["pdflatex", "-halt-on-error", "t"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0 and r"\midrule" in text, done.stdout[-500:]


def test_a_sweep_and_its_curves_are_drawn(tmp_path):
    settings = {"lr": [0.001, 0.01], "width": [4, 8], "epochs": 2, "store": tmp_path}
    sweep = gaelib.sweep("link_prediction", "gae", "Karate", seeds=1, **settings)
    figure = sweep.plot()
    assert [axes.get_title() for axes in figure.axes] == ["Validation", "Test AUC", "Test AP"]
    narrow = sweep.runs.query("metric == 'auc' and width == 4")["value"]
    assert figure.axes[1].lines[0].get_ydata().tolist() == narrow.tolist()
    figure = display.curves_figure(gaelib.curves(tmp_path))
    assert [axes.get_title() for axes in figure.axes] == ["Karate: loss", "Karate: validation"]
    assert len(figure.legends[0].texts) == 4 and figure._repr_png_().startswith(b"\x89PNG")
