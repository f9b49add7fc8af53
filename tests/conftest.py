import pytest
import torch
from graphs import communities

import gaelib
from gaelib.data.catalogue import SOURCES

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=needs_cuda)])
def device(request):
    return torch.device(request.param)


@pytest.fixture(autouse=True)
def fixed_seed():
    torch.manual_seed(0)


@pytest.fixture(autouse=True)
def forget_registrations():
    from gaelib.methods import METHODS, PARTS

    yield
    for registry in METHODS, *PARTS.values():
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
