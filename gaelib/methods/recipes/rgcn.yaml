# HGB counts the input map among its three layers, which leaves two convolutions.
paper:
  source: described
  general: &paper {typed_inputs: identity, layers: 2, width: 16, dropout: 0, weight_decay: 0, clip: 0,
                   epochs: 150, eval_every: 1}
  IMDB: {width: 32, weight_decay: 0.000001}
tuned:
  source: ours
  general: {<<: *paper, epochs: 100, patience: 30}
