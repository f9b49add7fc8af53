# The usual settings. No one repository defines these rows.
general: {width: 64, plain_last: true, weight_decay: 0.0005, clip: 0}
paper:
  general: {source: described, normalize_features: true, eval_every: 1}
  Photo, Computers, CS, Physics: {source: ours, normalize_features: false, eval_every: 5}
  ogbn-arxiv, ogbn-mag: {source: ours, layers: 3, width: 256, norm: batch, input_dropout: 0,
                         dropout: 0.5, weight_decay: 0, normalize_features: false, epochs: 1000,
                         eval_every: 50, patience: 0}
tuned: {source: ours, eval_every: 5}
