import functools
import http.server
import threading

import pytest
import torch
from graphs import communities
from torch_geometric.datasets import Amazon

import gaelib
from gaelib.data.catalogue import SOURCES
from gaelib.data.ogb import OGB

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=needs_cuda)])
def device(request):
    return torch.device(request.param)


@pytest.fixture(autouse=True)
def fixed_seed():
    torch.manual_seed(0)


@pytest.fixture(autouse=True)
def forget_registrations():
    from gaelib.methods import REGISTRIES
    from gaelib.tasks import TASKS

    yield
    for registry in *REGISTRIES.values(), TASKS:
        registry.met.clear()
        for name in registry.keys() - registry.built_in:
            del registry[name]


@pytest.fixture
def graph():
    return communities()


@pytest.fixture(scope="session")
def real():
    """Loads a benchmark data set, or skips the test when GAELIB_DATA lacks it."""

    def load(name):
        if SOURCES[name].missing_files():
            pytest.skip(f"{name} is not in GAELIB_DATA")
        return gaelib.load(name)

    return load


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A folder, served on loopback in place of the homes of the Amazon and OGB data."""
    folder = tmp_path / "mirror"
    folder.mkdir()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(Amazon, "url", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr(OGB, "url", f"http://127.0.0.1:{server.server_port}")
        yield folder
        server.shutdown()
