from itertools import product

import numpy as np
import pytest

import gaelib
from gaelib.data.catalogue import NAMES
from gaelib.methods import METHODS
from gaelib.recipes.sections import PRESETS, recipe_tree, sections
from gaelib.tasks import TASKS


def test_a_method_and_a_data_set_give_that_pairs_settings():
    def dropout(dataset, task):
        return gaelib.recipe("maskgae", dataset, task).settings.dropout

    assert dropout("pubmed", "link_prediction") == 0.2
    assert dropout("Cora", "link_prediction") == dropout("PubMed", "clustering") == 0.8
    assert dropout(None, "link_prediction") == 0.8


def test_only_a_loaded_graph_finds_a_data_sets_recipe():
    def scaled(graph):
        model = gaelib.Embedder("maskgae", preset="paper", epochs=0).fit(graph)
        return model.model_.recipe.settings.scale_features

    karate = gaelib.load("kaRAte")
    assert karate.name == "Karate" and not scaled(karate) and not scaled(karate.clone())
    karate.name = "Karate"
    assert scaled(karate)


@pytest.mark.parametrize("name", sorted(METHODS.built_in))
def test_every_section_of_a_recipe_holds_settings_of_its_method(name):
    tree = recipe_tree(METHODS[name])
    for preset in PRESETS:
        for key, section in sections(tree, preset).items():
            if key not in METHODS or key == name:
                assert section.keys() <= {"source", *METHODS[name].Settings.model_fields}
                assert section.get("source", "ours") in ("released", "described", "ours")


def test_original_is_the_methods_own_repositorys():
    photo = gaelib.recipe("maskgae", "Photo", preset="original")
    assert (photo.preset, photo.source, photo.settings.norm) == ("original", "released", "batch")
    for method in "dgi", "lrgae7", "propagation":
        assert gaelib.recipe(method, "Cora", preset="original") == gaelib.recipe(method, "Cora")
    for method, dataset in ("maskgae", "CS"), ("dgi", "Photo"), ("colagae", "Cora"), ("gcn", None):
        with pytest.raises(
            ValueError, match=f"{method} has no `original` preset .* {dataset or ''}"
        ):
            gaelib.recipe(method, dataset, preset="original")


@pytest.mark.parametrize(
    "method", ["maskgae", "s2gae", "mgae", "graphmae", "graphmae2", "augmae", "gigamae"]
)
def test_every_original_recipe_resolves_and_one_trains(method, graph):
    found = []
    for task, dataset in product(TASKS, NAMES):
        try:
            found.append(gaelib.recipe(method, dataset, task, "original"))
        except ValueError as error:
            assert "no `original`" in str(error) or "not applicable" in str(error)
    small = dict(found[0].settings) | {"epochs": 2, "width": 16, "hidden_width": 0}
    small |= {"node2vec_epochs": 1} if method == "gigamae" else {}
    assert np.isfinite(gaelib.Embedder(method, **small).fit_transform(graph)).all()


@pytest.mark.parametrize(
    "method, dataset, task, expected",
    [
        (
            "s2gae",
            "ACM",
            "hetero_classification",
            {"decoder_layers": 2, "decoder_width": 32, "decoder_dropout": 0.2, "probe_decay": 5e-5},
        ),
        ("maskgae", "MUTAG", "graph_classification", {"alpha": 0}),
        ("gae_f", "Cora", "link_prediction", {"layers": 2, "width": 128}),
        ("lrgae5", "IMDB", "hetero_classification", {"dropout": 0.5}),
        ("graphmae", "Physics", "node_classification", {"width": 16}),
    ],
)
def test_the_lrgae_commands_exceptions(method, dataset, task, expected):
    assert expected.items() <= dict(gaelib.recipe(method, dataset, task).settings).items()


def test_a_mistyped_setting_suggests_the_right_one(graph):
    with pytest.raises(ValueError, match="Did you mean 'epochs'"):
        gaelib.Embedder("maskgae", epoch=1).fit(graph)
    with pytest.raises(ValueError, match="Did you mean 'epochs'"):
        gaelib.benchmark("clustering", ["maskgae"], ["Karate"], epoch=1)


@pytest.mark.parametrize(
    "method, overrides, message",
    [
        ("maskgea", {}, "Did you mean 'maskgae'"),
        ("maskgae", {"dropout": 1.5}, "dropout=1.5"),
        ("maskgae", {"lr": "nan"}, "lr='nan'"),
        ("maskgae", {"encoder": "graphsage"}, "Did you mean 'sage'"),
        ("maskgae", {"left_layer": 3}, "no layer 3"),
        ("lrgae7", {"mask": "none"}, "needs a mask"),
        ("lrgae3", {"right_layer": -1}, "case 1 .* nothing to learn"),
        ("nowhere:Method", {}, "Cannot import"),
    ],
)
def test_bad_settings_name_their_cause(method, overrides, message):
    with pytest.raises(ValueError, match=message):
        gaelib.recipe(method, **overrides)


def test_the_variant_spells_out_what_differs():
    assert gaelib.recipe("maskgae").variant == gaelib.recipe("maskgae", epochs=500).variant == ""
    assert gaelib.recipe("maskgae", mask="edge", lr="1e-3").variant == "lr=0.001,mask=edge"


def test_a_floor_clusters_the_papers_graphs_by_direction_and_not_by_length(real):
    real("Cora")
    ours, plain = (
        gaelib.benchmark("clustering", "untrained", "Cora", 1, **changed)
        for changed in ({}, {"normalize_embedding": False})
    )
    assert ours["value"][0] > plain["value"][0] + 10


def test_a_cheap_recipe_finds_the_classes_of_a_graph_with_hubs(real):
    real("Photo")
    assert gaelib.benchmark("clustering", "gae_f", "Photo", 1, "tuned")["value"][0] > 38
