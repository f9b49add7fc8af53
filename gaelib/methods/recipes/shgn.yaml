paper:
  source: described
  general: &paper {heads: 8, width: 64, layers: 2, dropout: 0.5, lr: 0.0005, weight_decay: 0.0001,
                   clip: 0, epochs: 300, eval_every: 1, patience: 30}
  DBLP: {typed_inputs: identity}
  ACM: {typed_inputs: target}
  IMDB: {layers: 5, lr: 0.001, weight_decay: 0.0002, slope: 0.1}
tuned:
  source: ours
  general: {<<: *paper, heads: 2, width: 32, dropout: 0.2, lr: 0.002, epochs: 80, eval_every: 4}
  DBLP: {typed_inputs: identity}
  ACM: {typed_inputs: target}
