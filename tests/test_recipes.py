import pytest

import gaelib
from gaelib.data.catalogue import NAMES
from gaelib.recipes import PRESETS, RECIPES, recipe_file
from gaelib.tasks import TASKS


def test_a_method_and_a_data_set_give_that_pairs_settings():
    def dropout(dataset, task):
        return gaelib.recipe("maskgae", dataset, task).settings.dropout

    assert dropout("pubmed", "link_prediction") == 0.2
    assert dropout("Cora", "link_prediction") == dropout("PubMed", "clustering") == 0.8
    assert dropout(None, "link_prediction") == 0.8


def test_a_loaded_graph_finds_its_recipe(graph):
    graph.name = "PubMed"
    model = gaelib.Embedder("maskgae", preset="paper", task="link_prediction", epochs=0).fit(graph)
    assert model.model_.recipe.settings.dropout == 0.2
    assert gaelib.load("kaRAte").name == "Karate"


@pytest.mark.parametrize("file", sorted(path.stem for path in RECIPES.glob("*.yaml")))
def test_recipe_files_have_no_section_that_would_be_ignored(file):
    sections = {"source", "general", *TASKS, *NAMES, *(f"{t}/{n}" for t in TASKS for n in NAMES)}
    sections |= set(gaelib.list_methods())
    assert set(recipe_file(file)) - {"search"} == set(PRESETS)
    for preset in map(recipe_file(file).get, PRESETS):
        assert set(preset) <= sections
        assert preset["source"] in ("released", "described", "ours")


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
