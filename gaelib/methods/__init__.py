"""The methods, by name."""

from collections.abc import Callable
from typing import Any, TypeVar

from gaelib.methods import (
    augmae,
    floors,
    gigamae,
    graphmae,
    graphmae2,
    han,
    hgt,
    maskgae,
    node_frame,
    rgcn,
    shgn,
    structure,
)
from gaelib.methods.base import Method
from gaelib.names import Registry, match
from gaelib.nn.conv import CONVS
from gaelib.nn.decoders import DECODERS
from gaelib.nn.losses import LOSSES
from gaelib.nn.masking import MASKS
from gaelib.nn.negatives import NEGATIVES

T = TypeVar("T")

FLOORS = {"raw": floors.Raw, "propagation": floors.Propagation, "untrained": floors.Untrained}
METHODS: Registry[type[Method]] = Registry(
    "method",
    {
        **FLOORS,
        "rgcn": rgcn.RGCN,
        "han": han.HAN,
        "hgt": hgt.HGT,
        "shgn": shgn.SimpleHGN,
        "gae_f": node_frame.GAEf,
        "graphmae": graphmae.GraphMAE,
        "graphmae2": graphmae2.GraphMAE2,
        "augmae": augmae.AugMAE,
        "gigamae": gigamae.GiGaMAE,
        "gae": structure.GAE,
        "s2gae": structure.S2GAE,
        "maskgae": maskgae.MaskGAE,
        "lrgae2": node_frame.LrGAE2,
        "lrgae3": node_frame.LrGAE3,
        "lrgae4": node_frame.LrGAE4,
        "lrgae5": structure.LrGAE5,
        "lrgae6": structure.LrGAE6,
        "lrgae7": structure.LrGAE7,
        "lrgae8": structure.LrGAE8,
    },
)
# Keyed by the setting that names one of their entries.
PARTS: dict[str, Registry] = {
    "encoder": CONVS,
    "mask": MASKS,
    "decoder": DECODERS,
    "loss": LOSSES,
    "negatives": NEGATIVES,
}


def list_methods() -> list[str]:
    """The names of the built-in and the registered methods."""
    return list(METHODS)


def register(name: str, kind: str = "method") -> Callable[[T], T]:
    """A decorator that makes a method or a part known by `name`. Registering again replaces it.

    `kind` is "method", "encoder", "mask", "decoder", "loss" or "negatives".
    """
    if not isinstance(name, str):
        raise TypeError('register takes a name: write @gaelib.register("my_method").')
    registries = {"method": METHODS, **PARTS}
    registry = registries[match("kind", kind, registries)]

    def add(entry: Any) -> Any:
        registry.add(name, entry)
        return entry

    return add
