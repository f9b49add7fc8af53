paper:
  source: released
  general: &general {width: 32, activation: relu, plain_last: true, dropout: 0, lr: 0.0005,
                     weight_decay: 0, clip: 0, eval_every: 10}
  clustering: {epochs: 50}
  # Nothing is released for these. Without a norm, the ReLUs die on Amazon's dense features.
  Photo: &normed {source: ours, norm: batch}
  Computers: *normed
  ogbn-arxiv: *normed
  ogbn-mag: *normed
  CS: {source: ours}
  Physics: {source: ours}
tuned:
  source: ours
  general: {<<: *general, norm: batch, lr: 0.005, pair_sample: 64, epochs: 40, eval_every: 5}
  Cora: &plain {norm: none}
  CiteSeer: *plain
  PubMed: {<<: *plain, width: 128, epochs: 25}
  CS: *plain
  Photo: &amazon {layers: 1, width: 256, epochs: 20, probe_standardize: true, probe_decay: 0.005}
  Computers: *amazon
