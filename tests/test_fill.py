"""gaelib fill: what it runs, in which order, and what it outlives."""

import time

import pytest

import gaelib
from gaelib.cli.fill import parse_duration
from gaelib.experiments import records
from gaelib.experiments.run import run
from gaelib.experiments.workers import Failure, Workers
from gaelib_papers import fill
from gaelib_papers.fill import Filling, Want

NODES = "node_classification"


@pytest.fixture(autouse=True)
def nothing_shipped(tmp_path, monkeypatch):
    monkeypatch.setattr(records, "SHIPPED", tmp_path / "none")


@pytest.fixture
def work(tmp_path):
    """Empties a queue, and lists its jobs. Each stands for a run of `seconds[method, preset]`."""
    data = gaelib.load("Karate")
    [record] = run(
        [Filling({}, tmp_path, "cpu", 0)._cell(Want(NODES, "raw", "Karate", "paper"))],
        data,
        0,
        "cpu",
    )

    def work(wants, seconds, budget=1e6, most=999, timed=True):
        filling, done = Filling(wants, tmp_path, "cpu", time.monotonic() + budget), []
        for want in wants if timed else ():
            for preset in "paper", "tuned":
                filling.costs.note(
                    want._replace(preset=preset), seconds.get((want.method, preset), 1)
                )
        while len(done) < most and (job := filling.next_job()):
            recipe = job.cells[0].recipe
            cost = seconds.get((recipe.method, recipe.preset), 1)
            facts = {"seed": job.seed, "seconds": cost or 0, "step_ms": 10.0}
            made = [record.model_copy(update=cell.facts | facts) for cell in job.cells]
            filling.take(job, made if cost else Failure("died"))
            done.append((recipe.method, recipe.variant or recipe.preset, job.seed, len(job.cells)))
        return done

    return work


def wants(*methods, tasks=(NODES,)):
    return {Want(task, method, "Karate", "paper"): True for method in methods for task in tasks}


def test_empty_cells_come_first_then_three_seeds_then_ten(work):
    done = work(wants("maskgae", "gae"), {("maskgae", "paper"): 500, ("maskgae", "tuned"): 5})
    assert [job[:3] for job in done[:8]] == [
        ("gae", "paper", 0), ("maskgae", "tuned", 0),
        ("gae", "paper", 1), ("gae", "paper", 2),
        ("maskgae", "paper", 0), ("maskgae", "paper", 1), ("maskgae", "paper", 2),
        ("gae", "paper", 3),
    ]  # fmt: skip
    assert len(done) == 21


def test_one_training_serves_both_tasks_where_the_recipes_agree(work):
    done = work(wants("gae", "maskgae", tasks=(NODES, "clustering")), {})
    assert {(method, cells) for method, *_, cells in done} == {("gae", 2), ("maskgae", 1)}
    assert len(done) == 30


def test_it_resumes_and_outlives_a_run_that_dies(work):
    assert len(work(wants("gae"), {}, most=4)) == 4
    done = work(wants("gae", "maskgae"), {("maskgae", "paper"): 0})
    assert [job[::2] for job in done] == [("maskgae", 0), *(("gae", seed) for seed in range(4, 10))]


def test_a_run_that_cannot_finish_in_time_is_not_begun(work):
    done = work(wants("maskgae"), {("maskgae", "paper"): 500}, budget=100)
    assert done == [("maskgae", "tuned", 0, 1)]


def test_an_unknown_cost_is_timed_and_leaves_no_record(work, tmp_path):
    done = work(wants("gae"), {}, most=2, timed=False)
    assert [job[1] for job in done] == ["epochs=3", "paper"]
    assert gaelib.results(tmp_path / "runs")["variant"].tolist() == [""]


def test_a_run_is_stopped_at_the_deadline(tmp_path):
    filling = Filling({}, tmp_path, "cpu", 0)
    cell = filling._cell(Want(NODES, "gae", "Karate", "paper"), epochs=10**9)
    job = fill.Job(fill.Dataset("Karate"), [cell], 0)
    assert list(Workers("cpu").in_processes(lambda: job, time.monotonic() + 0.5)) == []


def test_the_tables_cells_are_wanted_under_their_presets():
    found = fill.wanted(["maskgae", "dgi", "gigamae"], ["Photo", "MUTAG"])
    assert {want: drawn for want, drawn in found.items() if want.task != "clustering"} == {
        (NODES, "maskgae", "Photo", "paper"): True,
        (NODES, "maskgae", "Photo", "original"): True,
        (NODES, "gigamae", "Photo", "paper"): True,
        (NODES, "gigamae", "Photo", "original"): False,
        (NODES, "dgi", "Photo", "paper"): True,
        ("graph_classification", "maskgae", "MUTAG", "paper"): True,
    }


def test_budgets():
    assert [parse_duration(text) for text in ("90s", "1h30m", "0.5H", "2 min")] == [
        90,
        5400,
        1800,
        120,
    ]
    with pytest.raises(ValueError, match="with its unit"):
        parse_duration("2")
