"""RefinedGAE."""

from gaelib.methods.maskgae import MaskGAE


class RefinedGAE(MaskGAE):
    pass
