# HGB counts the input map among its three layers, which leaves two convolutions.
extends: shared/hgb
general: {typed_inputs: identity, width: 16, dropout: 0, weight_decay: 0, epochs: 150}
paper:
  IMDB: {width: 32, weight_decay: 0.000001}
tuned: {epochs: 100, patience: 30}
