"""The shipped records are current, and the code still reaches their scores on real data."""

import pandas as pd
import pytest

import gaelib
from gaelib.data.kinds import Size
from gaelib.experiments.records import SHIPPED, read_store
from gaelib.experiments.run import Cell
from gaelib.files import REPORTS
from gaelib.parameters import parse_settings
from gaelib.recipes import resolve


def test_every_record_has_todays_recipe_and_revisions():
    records = {(record.setup, record.source): record for record in read_store(SHIPPED)}
    sizes = pd.read_csv(REPORTS / "gaelib_papers" / "datasets.csv", index_col="dataset")
    assert records
    for record in records.values():
        where = record.method, record.dataset, record.task, record.preset
        size = None  # it matters only to a schedule in mini-batches
        if record.recipe.get("minibatch"):
            nodes, edges = sizes.loc[record.dataset, ["nodes", "edges"]]
            size = Size(int(nodes), int(edges) // 2)
        recipe = resolve(*where, parse_settings(record.variant), size)
        assert Cell(record.task, recipe, record.dataset, record.data).matches(record), where
        assert record.source == recipe.source, where


@pytest.mark.parametrize(
    "task, method, dataset, tolerance",
    [("node_classification", "maskgae", "Cora", 2.5), ("link_prediction", "lrgae7", "CiteSeer", 1)],
)
def test_a_shipped_run_comes_out_again(task, method, dataset, tolerance, real):
    real(dataset)
    live = gaelib.benchmark(task, method, dataset, seeds=1)
    keys = ["task", "method", "dataset", "preset", "variant", "seed", "metric", "split"]
    both = live.merge(gaelib.results(), on=keys)
    assert len(both) == len(live)
    assert (both["value_x"] - both["value_y"]).abs().max() < tolerance


@pytest.mark.parametrize("with_features, floor", [(True, 80), (False, 66)])
def test_cora_from_shuffled_files(with_features, floor, real, tmp_path):
    cora = real("Cora")
    ids = pd.Index([f"paper-{i}" for i in range(cora.num_nodes)], name="id")
    edges = pd.DataFrame(
        {"source": ids[cora.edge_index[0].numpy()], "target": ids[cora.edge_index[1].numpy()]}
    )
    edges.sample(frac=1, random_state=0).to_csv(tmp_path / "edges.csv", index=False)
    nodes = pd.DataFrame(cora.x.int().numpy(), ids).add_prefix("word")
    nodes.sample(frac=1, random_state=0).to_csv(tmp_path / "nodes.csv")
    graph = gaelib.read_graph(
        tmp_path / "edges.csv", tmp_path / "nodes.csv" if with_features else None
    )
    vectors = gaelib.Embedder().fit(graph).transform_frame(graph).loc[ids]
    split = gaelib.split("node_classification", cora)
    assert gaelib.evaluate(split, vectors)["accuracy"] > floor
