"""Making the runs that the papers' tables lack, the most useful for their cost first."""

import heapq
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import pandas as pd

from gaelib.data.catalogue import NAMES, SOURCES, USUAL_SOURCES
from gaelib.data.clean import graph_fingerprint
from gaelib.data.kinds import Size, size_of
from gaelib.experiments import records
from gaelib.experiments.grid import Dataset
from gaelib.experiments.plan import Job, share_training
from gaelib.experiments.records import Record
from gaelib.experiments.run import Cell
from gaelib.experiments.workers import Failure, Workers
from gaelib.files import check_destination, write_text
from gaelib.methods import FLOORS, METHODS
from gaelib.names import match
from gaelib.recipes import resolve
from gaelib.runtime import parse_device

HERE = Path(__file__).parent
STAGES = ("a first run", "three seeds", "ten seeds", "the costliest recipes")
# An empty cell starts with our cheap recipe if the authors' takes longer than both of these.
PATIENT_SECONDS, PATIENT_RATIO = 60, 3
COSTLY_SECONDS = 1800
TIMED_EPOCHS = 3


class Want(NamedTuple):
    """A recipe that a table would like runs of."""

    task: str
    method: str
    dataset: str
    preset: str


def wanted(methods: list[str], datasets: list[str]) -> dict[Want, bool]:
    """Each recipe, and whether it is the one that its cell is drawn from. An empty list is all."""
    cells = pd.read_csv(HERE / "published.csv").query("note != 'not applicable'")
    cells = cells[["paper", "task", "method", "dataset"]].replace("colagae[gcn]", "colagae")
    unquoted = [cells.assign(method=floor, paper="") for floor in FLOORS]
    unquoted.append(cells.query("method == 'lrgae6'").assign(method="lrgae5"))
    # The OGB sets are large, and take part only once they have been fetched.
    at_hand = [name for name in SOURCES if name in USUAL_SOURCES or SOURCES[name].is_processed()]
    found: dict[Want, bool] = {}
    for paper, task, method, dataset in pd.concat([cells, *unquoted]).drop_duplicates().values:
        if dataset in (datasets or at_hand) and method in (methods or [method]):
            own = "paper"
            with suppress(ValueError):  # there may be no repository, or nothing in it for this cell
                own = resolve(method, dataset, task, "original", {}).preset
            found[Want(task, method, dataset, own if paper == "colagae" else "paper")] = True
            found.setdefault(Want(task, method, dataset, own), False)
    return found


class Costs:
    """The seconds of one run, from records and from timed steps. `file` keeps the latter."""

    def __init__(self, file: Path, device: str, known: Iterable[Record]) -> None:
        self.file, self.device = file, device
        self.seconds: dict[tuple[str, ...], float] = {}
        for path in filter(Path.exists, [HERE / "costs.csv", file]):
            self.seconds |= pd.read_csv(path, index_col=[0, 1, 2, 3, 4])["seconds"].to_dict()
        for record in known:
            self.seconds[(*record.cell[:4], record.device)] = record.seconds

    def measured(self, want: Want) -> float | None:
        return self.seconds.get((*want, self.device))

    def guess(self, want: Want) -> float:
        """What is measured, or else the likest runs' time, scaled by epochs and width."""
        if (seconds := self.measured(want)) is not None:
            return seconds
        for other in want, want._replace(preset="tuned"), want._replace(preset="paper"):
            if seconds := self.measured(other) or self.seconds.get((*other, "cpu")):
                return seconds * _work(want) / _work(other)
        column = {
            Want(*key[:4]): seconds
            for key, seconds in self.seconds.items()
            if (key[0], key[2], key[4]) == (want.task, want.dataset, "cpu") and key[1] not in FLOORS
        }
        if want.method in FLOORS:  # all of its time is scoring, of rows as wide as the features
            return median([*column.values()] or [0])
        return median([seconds / _work(key) for key, seconds in column.items()] or [0]) * _work(
            want
        )

    def note(self, want: Want, seconds: float) -> None:
        self.seconds[(*want, self.device)] = round(seconds, 1)
        table = pd.Series(self.seconds, name="seconds").rename_axis([*Want._fields, "device"])
        write_text(self.file, table.sort_index().to_csv(lineterminator="\n"))


@cache
def _work(want: Want) -> int:
    return resolve(want.method, want.dataset, want.task, want.preset, {}).work


def hours_by_method() -> pd.Series:
    """What ten seeds of every cell outside OGB would take on one core, the costliest first."""
    known = (record for record in records.read_store(records.SHIPPED) if not record.variant)
    costs, wants = Costs(HERE / "costs.csv", "cpu", known), wanted([], list(USUAL_SOURCES))
    table = pd.DataFrame(
        [(*want, costs.guess(want) / 360) for want, drawn in wants.items() if drawn],
        columns=[*Want._fields, "hours"],
    )
    return table.groupby("method")["hours"].sum().sort_values(ascending=False)


class Filling:
    """A queue of runs by stage and cost, which hands out jobs and takes their outcomes."""

    def __init__(self, wants: dict[Want, bool], out: Path, device: str, deadline: float) -> None:
        self.wants, self.store, self.deadline = wants, out / "runs", deadline
        self.loaded: dict[str, tuple[str, Size | None]] = {}
        self.failed: dict[Any, str] = {}
        self.running: dict[Job, tuple[int, Want, int]] = {}
        self.being_timed: set[Want] = set()
        stores = filter(Path.is_dir, {records.SHIPPED, self.store})
        known = [r for store in stores for r in records.read_store(store) if not r.variant]
        self.costs = Costs(out / "costs.csv", device, known)
        self.seeds: dict[tuple[str, ...], set[int]] = defaultdict(set)
        cells = {want[:3] for want in wants}
        for record in known:
            if record.cell[:3] in cells and self._still_counts(record):
                self.seeds[record.cell[:4]].add(record.seed)
        self.queue = sorted(self._entries())

    def _still_counts(self, record: Record) -> bool:
        size = self._load(record.dataset)[1] if record.recipe.get("minibatch") else None
        recipe = resolve(record.method, record.dataset, record.task, record.preset, {}, size)
        return Cell(record.task, recipe, record.dataset, record.data).matches(record)

    def _entries(self) -> Iterator[tuple[int, float, Want, int]]:
        for want, drawn in self.wants.items():
            cheap, cost = want._replace(preset="tuned"), self.costs.guess(want)
            if drawn and not self._has_run(want):
                yield self._entry(0, want, 0)
            for seed in set(range(10)) - self.seeds[want]:
                yield self._entry(1 if seed < 3 else 2, want, seed)
            for seed in (
                set(range(3)) - self.seeds[cheap] if drawn and cost > COSTLY_SECONDS else ()
            ):
                yield self._entry(1, cheap, seed)

    def _has_run(self, want: Want) -> bool:
        return bool(self.seeds[want] or self.seeds[want._replace(preset="tuned")])

    def _to_run(self, stage: int, want: Want) -> Want:
        cheap = want._replace(preset="tuned")
        limit = max(PATIENT_SECONDS, PATIENT_RATIO * self.costs.guess(cheap))
        return cheap if stage == 0 and self.costs.guess(want) > limit else want

    def _entry(self, stage: int, want: Want, seed: int) -> tuple[int, float, Want, int]:
        cost = self.costs.guess(self._to_run(stage, want))
        return 3 if stage and cost > COSTLY_SECONDS else stage, cost, want, seed

    def _load(self, name: str) -> tuple[str, Size | None]:
        if name not in self.loaded:
            data = Dataset(name).load()
            self.loaded[name] = graph_fingerprint(data), size_of(data)
        return self.loaded[name]

    def _cell(self, want: Want, **overrides: Any) -> Cell:
        data_hash, size = self._load(want.dataset)
        recipe = resolve(want.method, want.dataset, want.task, want.preset, overrides, size)
        return Cell(want.task, recipe, want.dataset, data_hash)

    def lacking(self) -> int:
        """Of the ten seeds of each wanted recipe."""
        return sum(len(set(range(10)) - self.seeds[want]) for want in self.wants)

    def next_job(self) -> Job | None:
        """The best run that fits in the time left, or a few timed steps of it."""
        waiting, job = [], None
        while self.queue and not job and time.monotonic() < self.deadline:
            stage, cost, asked, seed = entry = heapq.heappop(self.queue)
            want = self._to_run(stage, asked)
            done = self._has_run(asked) if stage == 0 else seed in self.seeds[want]
            if done or self.failed.keys() & {want, want.dataset}:
                continue
            if cost != self.costs.guess(want):  # it has been measured since
                heapq.heappush(self.queue, self._entry(stage, asked, seed))
            elif want in self.being_timed or time.monotonic() + cost > self.deadline:
                waiting.append(entry)
            else:
                try:
                    job = self._job(want, seed)
                except OSError as error:
                    self.failed[want.dataset] = str(error)
                else:
                    self.running[job] = stage, want, seed
                    waiting.append(entry)  # a job that only times leaves it to be done
        for entry in waiting:
            heapq.heappush(self.queue, entry)
        return job

    def _job(self, want: Want, seed: int) -> Job:
        cell = self._cell(want)
        if self.costs.measured(want) is None and cell.recipe.settings.epochs > TIMED_EPOCHS:
            self.being_timed.add(want)
            return Job(Dataset(want.dataset), [self._cell(want, epochs=TIMED_EPOCHS)], seed)
        # A floor has no training to share.
        tasks = ("node_classification", "clustering") if want.method not in FLOORS else ()
        others = (want._replace(task=task) for task in tasks)
        cells = [
            self._cell(other)
            for other in others
            if other != want and seed not in self.seeds[other] and self._is_wanted(other)
        ]
        shared = share_training([cell, *cells])[0]
        for each in shared:
            self.seeds[want._replace(task=each.task)].add(seed)
        return Job(Dataset(want.dataset), shared, seed)

    def _is_wanted(self, want: Want) -> bool:
        return want in self.wants or want._replace(preset="paper") in self.wants

    def take(self, job: Job, outcome: list[Record] | Failure) -> str:
        """Saves what a job made, and says so in a line."""
        stage, want, seed = self.running.pop(job)
        tasks = " and ".join(cell.task for cell in job.cells)
        what = f"{want.method} on {want.dataset}, {tasks}, {want.preset}"
        if isinstance(outcome, Failure):
            self.failed[want] = f"{what}: {outcome.cause}"
            for cell in job.cells:
                self.seeds[want._replace(task=cell.task)].discard(seed)
            return f"failed: {self.failed[want]}"
        first = outcome[0]
        if first.variant:
            settings = self._cell(want).recipe.settings
            # A step is timed by the clock, which a busy machine inflates.
            step = min((first.step_ms or 0) / 1000, first.seconds / max(1, first.epochs))
            # Only the SVM is a large part of a run.
            checks = settings.epochs / settings.eval_every * (want.task == "graph_classification")
            rest = max(0, first.seconds - first.epochs * step)
            self.costs.note(want, settings.epochs * step + rest * max(1, checks))
            self.being_timed.remove(want)
            return f"timed {what}: about {math.ceil(self.costs.guess(want))} s a run"
        for record in outcome:
            records.save(record, self.store)
            self.costs.note(want._replace(task=record.task), record.seconds)
        return f"{STAGES[stage]}: {what}, seed {seed}, {first.seconds:.0f} s"


def fill(
    out: Path,
    deadline: float,
    workers: Workers,
    say: Callable[[str], None],
    methods: Iterable[str] = (),
    datasets: Iterable[str] = (),
) -> list[str]:
    """Adds runs to `out`/runs until `deadline`, a `time.monotonic()`. Returns the failures."""
    methods = [match("method", name, METHODS.built_in) for name in methods]
    wants = wanted(methods, [match("data set", name, NAMES) for name in datasets])
    if not wants:
        raise ValueError("The papers' tables have no cell for those methods and data sets.")
    costs = check_destination(out / "costs.csv")
    if costs.exists() and not costs.read_bytes().startswith(",".join(Want._fields).encode()):
        raise FileExistsError(f"Cannot write {out / 'costs.csv'}: it is not gaelib's.")
    filling = Filling(wants, costs.parent, parse_device(workers.device)[0], deadline)
    say(f"The tables lack {filling.lacking():,} runs.")
    for job, outcome in workers.in_processes(filling.next_job, deadline):
        line = filling.take(job, outcome)
        left = max(0, deadline - time.monotonic()) / 60
        say(f"[{left:.0f} min left, {filling.lacking():,} runs lacking] {line}")
    lacking = filling.lacking() + len(filling.running)
    say(f"Runs still lacking: {lacking:,}. The records are in {out / 'runs'}.")
    return list(filling.failed.values())
