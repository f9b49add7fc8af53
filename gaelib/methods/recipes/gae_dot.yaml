paper:
  source: released
  general: &general {width: 16, hidden_width: 32, activation: relu, plain_last: true, dropout: 0,
                     weight_decay: 0, clip: 0, eval_every: 10}
  # Nothing is released for the others. They have more classes, which 16 columns do not separate.
  CS: &wide {source: ours, width: 128, hidden_width: 0, lr: 0.003, pair_sample: 64, epochs: 100,
             eval_every: 25}
  Physics: *wide
  Photo: &amazon {<<: *wide, layers: 1, probe_standardize: true, probe_decay: 0.005}
  Computers: *amazon
  ogbn-arxiv: &normed {source: ours, norm: batch}
  ogbn-mag: *normed
tuned:
  source: ours
  general: {<<: *general, norm: batch, width: 64, hidden_width: 0, epochs: 100}
  Cora: &plain {norm: none}
  CiteSeer: *plain
  PubMed: *plain
  CS: *plain
