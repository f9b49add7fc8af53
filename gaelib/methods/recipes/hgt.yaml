paper:
  source: described
  general: &paper {heads: 8, width: 64, layers: 2, dropout: 0.2, lr: 0.001, weight_decay: 0.0001,
                   clip: 0, epochs: 300, eval_every: 1}
  DBLP: {typed_inputs: target, layers: 3, norm: layer}
  IMDB: {layers: 5, norm: layer}
tuned:
  source: ours
  general: {<<: *paper, width: 32, heads: 4, norm: layer, lr: 0.005, epochs: 50, eval_every: 2}
  DBLP: {typed_inputs: target, layers: 3}
