"""PathGAE."""

from gaelib.methods.maskgae import MaskGAE


class PathGAE(MaskGAE):
    pass
