"""A store never serves a stale score, and one bad file does not block it."""

import json
import re
import subprocess
import sys

import pytest
import torch
from graphs import communities

import gaelib
from gaelib.experiments.code_hash import code_hash

TASK = "node_classification"
METHOD = """
import collections, dataclasses, enum, functools, re, types
import gaelib, numpy, pandas, torch
{setup}

class Mine(gaelib.Method):
    def loss(self, graph):
        assert "a" in {{"a", "b", "c"}}
        return self.embed(graph).mean() * {use}
"""
HIDING_PLACES = [
    ("C = types.SimpleNamespace(w=N)", "C.w"),
    ("C = collections.deque([N])", "C[0]"),
    ("C = collections.namedtuple('T', 'w')(N)", "C.w"),
    ("C = pandas.Series([N])", "C[0]"),
    ("C = numpy.array([N])", "C[0]"),
    ("C = {'w': torch.tensor(N)}", "C['w']"),
    ("C = torch.nn.Dropout(N / 10)", "C.p"),
    ("C = functools.partial(max, N)", "C(0)"),
    ("C = functools.cache(lambda: N)", "C()"),
    ("C = torch.no_grad()(lambda: N)", "C()"),
    ("C = enum.Enum('C', {'w': N})", "C.w.value"),
    ("C = types.ModuleType('helpers'); C.w = N", "C.w"),
    ("@dataclasses.dataclass(slots=True)\nclass K:\n w: int = 0\nC = K(N)", "C.w"),
    ("class K:\n @staticmethod\n def w(): return N", "K.w()"),
    ("class K:\n @functools.cached_property\n def w(self): return N", "K().w"),
    ("def C(): return C.w\nC.w = N", "C()"),
]


def define(setup, use, number):
    scope = {"__name__": "__main__"}
    exec(METHOD.format(setup=re.sub(r"\bN\b", str(number), setup), use=use), scope)
    return scope["Mine"]


@pytest.mark.parametrize("setup, use", HIDING_PLACES)
def test_an_edited_constant_is_seen_wherever_it_lives(setup, use):
    first, again, edited = (code_hash(define(setup, use, number)) for number in (1, 1, 2))
    assert first and first == again != edited


def test_a_hash_is_the_same_in_another_process():
    source = METHOD.format(setup="C = {'x', 'y', 'z'}", use="len(C)")
    script = f"{source}\nfrom gaelib.experiments.code_hash import code_hash\nprint(code_hash(Mine))"
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert printed.strip() == code_hash(define("C = {'x', 'y', 'z'}", "len(C)", 0))


def test_what_cannot_be_hashed_is_always_run_again(graph, tmp_path):
    method = define("import itertools\nC = (n for n in itertools.count(N))", "next(C)", 1)
    for _ in range(2):
        gaelib.benchmark(TASK, method, {"g": graph}, 1, store=tmp_path, epochs=1)
    assert len(gaelib.results(tmp_path, superseded=True)) == 2


def test_results_follow_the_graph_that_was_last_asked_for(tmp_path):
    for seed in 0, 1, 0, 1:
        runs = gaelib.benchmark(TASK, "raw", {"g": communities(seed=seed)}, 2, store=tmp_path)
        assert gaelib.results(tmp_path).equals(runs)


def test_a_split_for_each_seed_keeps_every_run_until_the_method_is_edited(graph, tmp_path):
    for number, seeds in (1, range(4)), (2, range(2)):
        for seed in seeds:
            graph.train_idx, graph.test_idx = torch.arange(90).roll(seed).chunk(2)
            method = define("C = N", "C", number)
            gaelib.benchmark(TASK, method, {"g": graph}, [seed], store=tmp_path, epochs=1)
        assert gaelib.results(tmp_path)["seed"].tolist() == list(seeds)


def test_a_damaged_or_stray_file_is_kept_and_blocks_nothing(graph, tmp_path, caplog):
    gaelib.benchmark(TASK, "raw", {"g": graph}, 2, store=tmp_path)
    cut = next(tmp_path.rglob("*-0.json"))
    cut.write_text(half := cut.read_text()[:100])
    (tmp_path / "my-own-notes.json").write_text("[1]")
    assert gaelib.results(tmp_path)["seed"].tolist() == [1]
    assert len(caplog.records) == 2 and cut.name in caplog.text
    assert len(gaelib.benchmark(TASK, "raw", {"g": graph}, 2, store=tmp_path)) == 2
    assert [path.read_text() for path in tmp_path.rglob("*.damaged")] == [half]
    assert (tmp_path / "my-own-notes.json").exists() and len(gaelib.results(tmp_path)) == 2


def test_a_record_of_the_old_probe_opens_and_is_not_current(graph, tmp_path):
    assert gaelib.benchmark(TASK, "raw", {"g": graph}, 1, store=tmp_path)["current"].all()
    (path,) = tmp_path.rglob("*.json")
    record = json.loads(path.read_text())
    path.write_text(json.dumps(record | {"revisions": {"method": 1, "protocol": 1}}))
    assert gaelib.results(tmp_path)["current"].tolist() == [False]
