"""gaelib embed and gaelib links"""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from gaelib.cli.options import Device, Settings, with_options
from gaelib.cli.reading import ReadingOptions

if TYPE_CHECKING:
    from torch_geometric.data import Data

    from gaelib.embedder import Embedder


@dataclass
class Job(ReadingOptions):
    """The options that both commands have."""

    edges: Annotated[Path, Argument(help="Edge list: CSV, TSV, text, Parquet, xlsx or GraphML.")]
    out: Annotated[Path, Option("--out", "-o", help="A .csv, .tsv or .parquet file.")]
    method: Annotated[str | None, Option(help="A name or module:Class.")] = None
    preset: Annotated[str | None, Option(help="tuned (the default) or paper.")] = None
    recipe: Annotated[Path | None, Option(help="A recipe file from gaelib tune.")] = None
    epochs: int | None = None
    seed: int | None = None
    settings: Settings = None
    device: Device = None
    save: Annotated[Path | None, Option(help="Keep the trained model in this folder.")] = None
    model: Annotated[Path | None, Option(help="Use this saved model; do not train.")] = None

    def __post_init__(self) -> None:
        from gaelib.output import check_output

        check_output(self.out, self.inputs)
        if self.save and self.save.resolve().is_relative_to(self.out.resolve()):
            raise ValueError(f"--save needs a folder, but {self.out} is the output file.")
        training = (
            self.save,
            self.preset,
            self.epochs,
            self.seed,
            self.settings or None,
            self.recipe,
        )
        if self.model and any(option is not None for option in training):
            raise ValueError(
                "--model does not train: drop --save, --preset, --epochs, --seed, --set, --recipe."
            )

    @property
    def inputs(self) -> list[Path | None]:
        return [self.edges, self.nodes, self.recipe]

    def prepare(self, task: str) -> tuple[Embedder, Data]:
        """The graph and a fitted model. Mistakes in the options show before the graph is read."""
        from gaelib.allocator import return_freed_memory, return_large_blocks
        from gaelib.embedder import Embedder, saving
        from gaelib.embedder.defaults import choose
        from gaelib.methods import METHODS
        from gaelib.parameters import parse_settings
        from gaelib.recipes import resolve
        from gaelib.recipes.files import NAMING, read_recipe

        if not self.method:
            return_large_blocks()
        method, preset = self.method and METHODS.adopt(self.method), self.preset or "tuned"
        overrides = read_recipe(self.recipe) if self.recipe else {}
        if self.recipe and (self.preset or (self.method and method != overrides["method"])):
            raise ValueError(f"{self.recipe} names its method and preset: drop those options.")
        method, preset, task = (
            overrides.pop(key, default) for key, default in zip(NAMING, (method, preset, task))
        )
        if self.model:
            embedder = Embedder.load(self.model, self.device or "auto")
            if self.method and embedder.method != method:
                raise ValueError(f"{self.model} holds a {embedder.method} model, not {method}.")
            return embedder, self.read(self.edges)
        overrides |= parse_settings(self.settings)
        overrides |= {} if self.epochs is None else {"epochs": self.epochs}
        method, task = choose(method, task, preset, overrides)
        resolve(method, None, task, preset, overrides)
        if self.save:
            saving.check_folder(self.save.expanduser(), self.inputs)
        graph, seed, device = self.read(self.edges), self.seed or 0, self.device or "auto"
        if not self.save:  # only a saved model needs to know how the columns were encoded
            del graph.node_table
        return_freed_memory()
        embedder = Embedder(method, preset=preset, task=task, seed=seed, device=device, **overrides)
        embedder.fit(graph)
        if self.save:
            embedder.save(self.save)
        return embedder, graph


@with_options(Job)
def embed(job: Job) -> None:
    """Write a vector for each node of your graph."""
    from gaelib.output import write_vectors

    embedder, graph = job.prepare("node_classification")
    vectors = embedder.transform_frame(graph)
    write_vectors(vectors, graph, job.out, job.inputs)
    typer.echo(f"Wrote {len(vectors):,} vectors of width {vectors.shape[1]} to {job.out}")
