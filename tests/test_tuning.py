import pytest

import gaelib
from gaelib.experiments import tuning

pytest.importorskip("optuna")
SMALL = {"epochs": 4, "width": 16}


def choices(found):
    return found.trials.drop(columns="seconds").to_csv(index=False)


def test_the_best_setting_wins_and_its_file_feeds_embedder(graph, tmp_path):
    search = {"lr": ["1e-9", 0.05], "encoder": ["gcn", "mlp"]}
    found = gaelib.tune("gae", graph, "link_prediction", 8, tmp_path, search, epochs=30)
    assert (found.recipe["lr"], found.recipe["epochs"]) == (0.05, 30)
    assert found.trials["seed"].min() >= 1000
    model = gaelib.Embedder(**gaelib.read_recipe(tmp_path / "recipe.yaml")).fit(graph)
    assert dict(model.model_.recipe.settings).items() >= {"lr": 0.05, "epochs": 30}.items()


def test_test_labels_choose_nothing(graph):
    first = gaelib.tune("maskgae", graph, trials=4, seeds=[7], **SMALL)
    test = gaelib.split("node_classification", graph, 7).test
    graph.y[test] = (graph.y[test] + 1) % 3
    second = gaelib.tune("maskgae", graph, "clustering", 4, seeds=[7], **SMALL)
    assert (first.recipe, choices(first)) == (second.recipe, choices(second))


def test_an_interrupted_search_resumes_as_an_unbroken_one(graph, tmp_path, monkeypatch):
    whole = gaelib.tune("gae", graph, trials=12, **SMALL)
    run, calls = tuning.run, []

    def interrupted(*arguments):
        calls.append(1)
        if len(calls) == 5:
            raise KeyboardInterrupt
        return run(*arguments)

    monkeypatch.setattr(tuning, "run", interrupted)
    with pytest.raises(KeyboardInterrupt):
        gaelib.tune("gae", graph, trials=12, out=tmp_path, **SMALL)
    resumed = gaelib.tune("gae", graph, trials=12, out=tmp_path, **SMALL)
    assert (resumed.recipe, choices(resumed)) == (whole.recipe, choices(whole))
    assert len(calls) == len(whole.trials) + 1
    graph.x[0, 0] += 1
    gaelib.tune("gae", graph, trials=1, out=tmp_path, seeds=[1000], **SMALL)
    assert len(calls) == len(whole.trials) + 2


def test_a_failed_trial_is_listed_and_never_wins(graph):
    found = gaelib.tune("lrgae6", graph, trials=6, search={"layers": [2, 1]}, **SMALL)
    assert found.recipe["layers"] == 2 and found.trials["error"].notna().any()


@pytest.mark.parametrize(
    "options, message",
    [
        ({"search": {"widht": [1]}}, "Did you mean 'width'"),
        ({"search": {"lr": 0.1}}, "list of values"),
        ({"search": {"lr": [-1]}}, "Bad lr"),
        ({"search": {"lr": [1]}, "lr": 1}, "both fixed and searched"),
        ({"trials": 0}, "at least 1"),
    ],
)
def test_bad_searches(options, message, graph):
    with pytest.raises(ValueError, match=message):
        gaelib.tune("gae", graph, **options)


@pytest.mark.parametrize(
    "text, message",
    [
        ("method: this:s", "Unknown method"),
        ("method: gae\nencoder: this:s", "Unknown encoder"),
        ("method: !!python/name:os.getcwd ''", "not a recipe"),
        ("- 1", "holds no settings"),
    ],
)
def test_a_recipe_file_runs_no_code(text, message, tmp_path):
    (tmp_path / "recipe.yaml").write_text(text)
    with pytest.raises(ValueError, match=message):
        gaelib.read_recipe(tmp_path / "recipe.yaml")


def test_a_search_needs_no_symbolic_link_and_leaves_logging_alone(graph, tmp_path, monkeypatch):
    import optuna

    def refuse(*_):
        raise OSError(1314, "A required privilege is not held by the client")

    monkeypatch.setattr("os.symlink", refuse)
    optuna.logging.set_verbosity(optuna.logging.INFO)
    assert len(gaelib.tune("gae", graph, trials=1, out=tmp_path, seeds=[1000], **SMALL).trials) == 1
    assert optuna.logging.get_verbosity() == optuna.logging.INFO
