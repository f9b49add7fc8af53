"""Grids in several processes and on a Dask cluster, and what they survive."""

import errno
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest
import torch
from graphs import communities

import gaelib
from gaelib.experiments import records, workers
from gaelib.experiments.benchmark import GridError

TASK, SMALL = "node_classification", {"epochs": 5, "width": 16}
VARYING = {"seconds", "step_ms", "peak_memory_mb", "created", "threads"}


def contents(store):
    return [record.model_dump(exclude=VARYING) for record in records.read_store(store)]


def stamps(store):
    return {path: (path.stat().st_ino, path.read_bytes()) for path in store.rglob("[!.]*.json")}


def fragile():
    """A method as a notebook defines it, which no worker could import."""

    class Fragile(gaelib.Method):
        class Settings(gaelib.Method.Settings):
            marker: str = ""  # the first run to find this file kills its process
            doomed: int = -1  # this seed always does

        def loss(self, graph):
            marker = Path(self.settings.marker)
            if marker.is_file() or torch.initial_seed() == self.settings.doomed:
                marker.is_file() and marker.unlink(missing_ok=True)
                os.kill(os.getpid(), signal.SIGKILL)
            if torch.initial_seed() == 99:
                raise KeyError("no such thing")
            return (self.embed(graph) - 1).square().mean()

    return gaelib.register("fragile")(Fragile)


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with pytest.MonkeyPatch.context() as patch:
        for name in "OMP_NUM_THREADS", "MKL_NUM_THREADS":
            patch.setenv(name, "1")
        with distributed.LocalCluster(n_workers=2, threads_per_worker=2, **options) as cluster:
            yield cluster.scheduler_address


@pytest.fixture
def one_thread():
    """As each worker has: the last digits of a sum depend on how threads share it out."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(params=["jobs", "scheduler"])
def parallel(request):
    return {request.param: 2 if request.param == "jobs" else request.getfixturevalue("cluster")}


def test_workers_make_the_records_of_a_serial_run(parallel, graph, tmp_path, one_thread):
    for datasets in {"own": graph}, ["Karate"]:
        grid = ["link_prediction", "clustering"], ["maskgae", fragile()], datasets, 2
        serial, spread = (
            gaelib.benchmark(*grid, store=tmp_path / store, device="cpu", **options, **SMALL)
            for store, options in [("serial", {}), ("spread", parallel)]
        )
        pd.testing.assert_frame_equal(
            *(f.drop(columns=VARYING, errors="ignore") for f in (serial, spread))
        )
    assert len(contents(tmp_path / "serial")) == 16
    assert contents(tmp_path / "serial") == contents(tmp_path / "spread")


def test_a_failed_run_is_reported_and_the_others_finish(parallel, graph):
    with pytest.raises(GridError, match="seed 99: KeyError: 'no such thing'") as error:
        gaelib.benchmark(TASK, fragile(), {"g": graph}, [99, 0, 1], **parallel, **SMALL)
    assert error.value.runs["seed"].tolist() == [0, 1]


def test_the_grid_completes_when_a_worker_is_killed_in_mid_run(parallel, graph, tmp_path):
    (marker := tmp_path / "marker").touch()
    runs = gaelib.benchmark(
        TASK, fragile(), {"g": graph}, 4, marker=str(marker), **parallel, **SMALL
    )
    assert not marker.exists() and runs["seed"].tolist() == [0, 1, 2, 3]


def test_a_run_that_always_kills_its_process_fails_alone(graph):
    with pytest.raises(GridError, match="1 of .*\n.*seed 1: its process died") as error:
        gaelib.benchmark(TASK, fragile(), {"g": graph}, 4, jobs=2, doomed=1, **SMALL)
    assert error.value.runs["seed"].tolist() == [0, 2, 3]


def test_a_module_edited_after_its_import_makes_no_record(graph, tmp_path, monkeypatch):
    source = "import gaelib\nclass Mine(gaelib.Method):\n loss = lambda s, g: s.embed(g).{}()"
    (tmp_path / "edited.py").write_text(source.format("mean"))
    monkeypatch.syspath_prepend(tmp_path)
    assert len(gaelib.benchmark(TASK, "edited:Mine", {"g": graph}, 1, **SMALL)) == 1
    (tmp_path / "edited.py").write_text(source.format("std"))
    with pytest.raises(GridError, match="another version of edited:Mine"):
        gaelib.benchmark(TASK, "edited:Mine", {"g": graph}, 2, jobs=2, **SMALL)


def test_a_worker_with_another_gaelib_makes_no_record(graph, monkeypatch):
    monkeypatch.setattr(gaelib.methods.METHODS["raw"], "revision", 99)
    with pytest.raises(GridError, match="another version of gaelib") as error:
        gaelib.benchmark(TASK, "raw", {"g": graph}, 2, jobs=2)
    assert error.value.runs.empty


@pytest.mark.parametrize(
    "options, message",
    [({"jobs": 0}, "whole number"), ({"jobs": 2, "scheduler": "127.0.0.1:1"}, "not both")],
)
def test_bad_options(options, message, graph):
    with pytest.raises(ValueError, match=message):
        gaelib.benchmark(TASK, "raw", {"g": graph}, **options)


def test_processes_take_the_gpus_in_turn(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(workers, "choose_device", lambda name: None)
    assert list(map(workers.Workers("cuda").device_of, range(3))) == ["cuda:0", "cuda:1", "cuda:0"]
    assert workers.Workers("cuda:0").device_of(1) == "cuda:0"


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
def test_jobs_on_the_gpus(graph):
    runs = gaelib.benchmark(TASK, "maskgae", {"g": graph}, 4, jobs=2, **SMALL)
    assert runs["device"].tolist() == ["cuda"] * 4


def test_a_missing_data_set_fails_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("GAELIB_DATA", str(tmp_path))
    (tmp_path / "Photo" / "raw").mkdir(parents=True)
    (tmp_path / "Photo" / "raw" / "amazon_electronics_photo.npz").write_text("broken")
    with pytest.raises(GridError, match="Cannot read Photo") as error:
        gaelib.benchmark("clustering", "raw", ["Photo", "Karate"], 1)
    assert set(error.value.runs["dataset"]) == {"Karate"}


def start(store, seeds=60):
    grid = f"'link_prediction', 'gae', 'Karate', {seeds}, store={str(store)!r}, epochs=2"
    return subprocess.Popen([sys.executable, "-c", f"import gaelib; gaelib.benchmark({grid})"])


def finish(store, seeds=60):
    return gaelib.benchmark("link_prediction", "gae", "Karate", seeds, store=store, epochs=2)


def test_two_grids_killed_at_random_moments_lose_no_record(tmp_path):
    moments, kept = random.Random(0), set()
    for _ in range(2):
        both = [start(tmp_path, 150) for _ in range(2)]
        while len(stamps(tmp_path)) < len(kept) + 3 and both[0].poll() is None:
            time.sleep(0.01)
        for process in both:
            time.sleep(moments.uniform(0, 0.1))
            process.kill()
            assert process.wait() == -signal.SIGKILL
        assert kept < stamps(tmp_path).keys()
        kept = stamps(tmp_path).keys()
        assert len(contents(tmp_path)) == len(kept)
    before = stamps(tmp_path)
    assert finish(tmp_path, 150)["seed"].nunique() == 150
    assert before.items() <= stamps(tmp_path).items()


def test_a_full_disk_damages_nothing_and_keeps_the_rows(tmp_path, monkeypatch):
    finish(tmp_path, 2)
    before, write = stamps(tmp_path), Path.write_text

    def half(path, text, **options):
        write(path, text[:100], **options)
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(GridError, match="No space") as error:
        patch.setattr(Path, "write_text", half)
        gaelib.benchmark(
            "link_prediction", "gae", "Karate", 3, store=tmp_path, force=True, epochs=2
        )
    assert error.value.runs["seed"].nunique() == 3
    assert stamps(tmp_path) == before and len(list(tmp_path.rglob("*.json"))) == 2
    finish(tmp_path, 3)
    assert before.items() < stamps(tmp_path).items()


def test_stores_merge(tmp_path):
    for store, seeds in ("a", [0, 1]), ("b", [1, 2]):
        gaelib.benchmark(TASK, "raw", {"g": communities()}, seeds, store=tmp_path / store)
    for merged in gaelib.results([tmp_path / "a", tmp_path / "b"]), gaelib.results(tmp_path):
        assert merged["seed"].tolist() == [0, 1, 2]
