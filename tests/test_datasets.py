import builtins
import json
import socket
import ssl
from urllib.error import URLError

import numpy as np
import pytest
from scipy.sparse import csr_array
from torch_geometric.datasets import Amazon, TUDataset

import gaelib
from gaelib.data import datasets
from gaelib.data.catalogue import SOURCES
from gaelib_papers import statistics

FILE = "amazon_electronics_photo.npz"


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("GAELIB_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "data"


def write_photo(folder):
    matrices = {"adj": csr_array(np.eye(3)[[1, 2, 0]]), "attr": csr_array(np.eye(3))}
    parts = "data", "indices", "indptr", "shape"
    arrays = {f"{name}_{p}": getattr(matrix, p) for name, matrix in matrices.items() for p in parts}
    np.savez(folder / FILE, labels=np.arange(3), **arrays)


def leftovers(root):
    return [path.name for path in root.rglob("*") if path.suffix != ".lock"]


def test_a_missing_data_set_is_downloaded_once(root, mirror, capfd):
    write_photo(mirror)
    assert gaelib.load("photo").num_edges == 6
    (mirror / FILE).unlink()
    assert gaelib.load("PHOTO").name == "Photo"
    assert (root / "Photo" / "raw" / FILE).is_file()


@pytest.mark.parametrize("listens", [False, True], ids=["refused", "silent"])
def test_no_network_names_the_files_and_the_folder(listens, root, monkeypatch):
    monkeypatch.setattr(datasets, "CONNECT_SECONDS", 0.2)
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        if listens:
            dead.listen()
        monkeypatch.setattr(Amazon, "url", f"http://127.0.0.1:{dead.getsockname()[1]}/")
        with pytest.raises(FileNotFoundError) as caught:
            gaelib.load("Photo")
    assert FILE in str(caught.value) and str(root / "Photo" / "raw") in str(caught.value)
    assert leftovers(root) == []


@pytest.mark.parametrize("served", [None, b"<html>Sign in to the Wi-Fi</html>"])
def test_a_bad_download_leaves_no_cache(served, root, mirror):
    if served:
        (mirror / FILE).write_bytes(served)
    with pytest.raises(FileNotFoundError, match=FILE):
        gaelib.load("Photo")
    assert leftovers(root) == []


def test_an_unknown_name_is_never_replaced():
    with pytest.raises(ValueError, match="Did you mean 'CiteSeer'"):
        gaelib.load("Citseer")


def test_built_in_sizes():
    sizes = statistics.measure(["Karate", "Digits"])[["nodes", "features", "classes"]]
    assert sizes.values.tolist() == [[34, 34, 4], [1797, 64, 10]]


@pytest.mark.parametrize("name", ["Cora", "CiteSeer"])
def test_real_data_has_the_published_size_and_public_split(name, real):
    split = gaelib.split("node_classification", real(name))
    sizes = ["nodes", "edges", "features", "classes"]
    quoted = statistics.quoted().set_index(["paper", "dataset"]).loc[("lrgae", name), sizes]
    assert statistics.measure([name]).loc[0, sizes].tolist() == quoted.tolist()
    assert (len(split.validation), len(split.test)) == (500, 1000)


def test_a_certificate_error_names_its_remedy(root, monkeypatch):
    def refuse(*_, **__):
        raise URLError(ssl.SSLCertVerificationError("self-signed certificate"))

    monkeypatch.setattr(datasets, "urlopen", refuse)
    with pytest.raises(FileNotFoundError, match="SSL_CERT_FILE"):
        gaelib.load("Photo")


def test_hgb_is_read_as_utf8_whatever_the_locale(root, monkeypatch):
    (raw := root / "HGB/imdb/raw/IMDB").mkdir(parents=True)
    info = {
        "node.dat": {"node type": {"0": "movie", "1": "actor"}},
        "link.dat": {"link type": {"0": {"start": "0", "end": "1", "meaning": "movie->actor"}}},
        "label.dat": {"node type": {"0": {"0": "a", "1": "b"}}},
    }
    nodes = "0\tÁgnes\t0\t1,0\n1\tB\t0\t0,1\n2\tC\t1\t1,1\n"
    texts = json.dumps(info), nodes, "0\t2\t0\t1.0\n", "0\tA\t0\t0\n", "1\tB\t0\t1\n"
    for name, text in zip(SOURCES["IMDB"].files, texts):
        (raw.parent / name).write_text(text, encoding="utf-8")
    plain = builtins.open

    def as_on_windows(file, mode="r", *rest, **options):
        options = options if "b" in mode or rest else {"encoding": "cp1252"} | options
        return plain(file, mode, *rest, **options)

    monkeypatch.setattr(builtins, "open", as_on_windows)
    assert gaelib.load("IMDB")["movie"].x.shape == (2, 2)


def test_a_collection_is_read_as_pyg_reads_it(tmp_path, monkeypatch):
    files = {
        "A": "1, 2\n2, 1\n3, 4\n4, 3\n4, 5\n5, 4\n",
        "graph_indicator": "1\n1\n2\n2\n2\n",
        "graph_labels": "-1\n1\n",
        "node_labels": "0\n2\n1\n1\n0\n",
        "node_attributes": "0.1\n-2.5\n3\n1e-3\n 7.25\n",
    }
    for root in "ours", "theirs":
        (raw := tmp_path / root / "TU" / "PROTEINS" / "raw").mkdir(parents=True)
        for name, text in files.items():
            (raw / f"PROTEINS_{name}.txt").write_text(text)
    theirs = TUDataset(str(tmp_path / "theirs" / "TU"), "PROTEINS", use_node_attr=True)
    monkeypatch.setenv("GAELIB_DATA", str(tmp_path / "ours"))
    monkeypatch.setattr("torch_geometric.io.txt_array.parse_txt_array", None)
    ours = gaelib.load("PROTEINS")
    assert len(ours) == 2
    for graph, expected in zip(ours, theirs):
        assert all(graph[key].equal(expected[key]) for key in ("x", "edge_index", "y"))
