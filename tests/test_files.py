"""The guarded writer."""

import os

import pytest

from gaelib.files import check_destination, replacing, write_text


@pytest.fixture(autouse=True)
def edges(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "edges.csv").write_text("a,b\n")
    return tmp_path / "edges.csv"


@pytest.mark.parametrize("name", ["edges.csv", "sub/../edges.csv", "hard.csv", "soft.csv"])
def test_an_input_is_spared_under_any_name(name, edges):
    os.link(edges, "hard.csv")
    edges.with_name("soft.csv").symlink_to(edges)
    with pytest.raises(ValueError, match=f"Cannot write {name}: it is an input"):
        write_text(name, "lost", inputs=[None, "edges.csv"])
    assert edges.read_text() == "a,b\n"


@pytest.mark.parametrize("name", [".", "edges.csv/out.csv", "x" * 300])
def test_a_bad_destination_is_refused_by_its_given_name(name, tmp_path):
    with pytest.raises(OSError, match=f"^Cannot write {name}: "):
        check_destination(name)
    assert len(list(tmp_path.iterdir())) == 1


def test_a_private_file_stays_private(edges):
    edges.chmod(0o600)
    with replacing(edges) as scratch:
        assert scratch.stat().st_mode & 0o777 == 0o600
        scratch.write_text("new")
    assert (edges.read_text(), edges.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_failed_write_leaves_the_old_file(edges, tmp_path):
    with pytest.raises(KeyError), replacing(edges) as scratch:
        scratch.write_text("half")
        raise KeyError
    assert edges.read_text() == "a,b\n" and len(list(tmp_path.iterdir())) == 1
