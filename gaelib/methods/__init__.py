"""The methods, by name."""

from gaelib.methods import (
    arga,
    augmae,
    bandana,
    bgrl,
    cca_ssg,
    colagae,
    dgi,
    floors,
    gca,
    gigamae,
    gmi,
    grace,
    graphmae,
    graphmae2,
    han,
    heuristics,
    hgt,
    hopgae,
    hybrids,
    maskgae,
    mvgrl,
    node_frame,
    pathgae,
    refined_gae,
    rgcn,
    shgn,
    structure,
    sugrl,
    supervised,
    vgae,
)
from gaelib.methods.base import Method
from gaelib.names import Registry
from gaelib.nn.conv import CONVS
from gaelib.nn.decoders import DECODERS
from gaelib.nn.losses import LOSSES
from gaelib.nn.masking import MASKS
from gaelib.nn.negatives import NEGATIVES

FLOORS = {"raw": floors.Raw, "propagation": floors.Propagation, "untrained": floors.Untrained}
LINK_FLOORS = {
    "popularity": heuristics.Popularity,
    "common_neighbours": heuristics.CommonNeighbours,
    "resource_allocation": heuristics.ResourceAllocation,
}
METHODS: Registry[type[Method]] = Registry(
    "method",
    {
        **FLOORS,
        **LINK_FLOORS,
        "mlp": supervised.SupervisedMLP,
        "gcn": supervised.SupervisedGCN,
        "gat": supervised.SupervisedGAT,
        "rgcn": rgcn.RGCN,
        "han": han.HAN,
        "hgt": hgt.HGT,
        "shgn": shgn.SimpleHGN,
        "dgi": dgi.DGI,
        "gmi": gmi.GMI,
        "grace": grace.GRACE,
        "gca": gca.GCA,
        "mvgrl": mvgrl.MVGRL,
        "bgrl": bgrl.BGRL,
        "sugrl": sugrl.SUGRL,
        "cca_ssg": cca_ssg.CCASSG,
        "gae_dot": vgae.DotGAE,
        "vgae": vgae.VGAE,
        "arga": arga.ARGA,
        "arvga": arga.ARVGA,
        "sage": structure.SAGE,
        "mgae": structure.MGAE,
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
        "colagae": colagae.ColaGAE,
        # The rows of the paper's Table 4. Each has a section of its own in the recipe.
        **{f"colagae[{first}]": colagae.ColaGAE for first in ("mlp", "gcn", "gat", "sage")},
        "colagae[grace]": colagae.ColaGRACE,
        "bandana": bandana.Bandana,
        "lrgae7[paths]": hybrids.LrGAE7WithPaths,
        "lrgae7[hops]": hybrids.LrGAE7WithHops,
        "refined_gae": refined_gae.RefinedGAE,
        "hopgae": hopgae.HopGAE,
        "pathgae": pathgae.PathGAE,
    },
)
# Keyed by the setting that names one of their entries.
REGISTRIES: dict[str, Registry] = {
    "method": METHODS,
    "encoder": CONVS,
    "mask": MASKS,
    "decoder": DECODERS,
    "loss": LOSSES,
    "negatives": NEGATIVES,
}


def list_methods() -> list[str]:
    """The names of the built-in and the registered methods."""
    return list(METHODS)


def supervised_methods() -> list[str]:
    return [name for name, method in METHODS.items() if getattr(method, "supervised", False)]
