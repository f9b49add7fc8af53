"""HopGAE."""

from gaelib.methods.maskgae import MaskGAE


class HopGAE(MaskGAE):
    pass
