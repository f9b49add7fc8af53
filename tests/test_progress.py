from functools import partial

from gaelib import progress as module


def test_nested_bars_keep_to_one_line_of_a_notebook(monkeypatch, capsys):
    real = partial(module.tqdm, mininterval=0)
    monkeypatch.setattr(module, "tqdm", lambda *a, **options: real(*a, **options | {"delay": 0}))
    monkeypatch.setattr(module, "_in_live_notebook", lambda: True)
    steps = [b for _ in module.progress(range(2), "runs") for b in module.progress("ab", "gae")]
    out, err = capsys.readouterr()
    assert steps == list("abab") and "runs" in out and "gae" in out
    assert not err and "\n" not in out and "\x1b" not in out
