extends: shared/hgb
general: {dropout: 0.2, weight_decay: 0.0001}
DBLP: {typed_inputs: target, layers: 3, norm: layer}
paper:
  general: {heads: 8, width: 64, lr: 0.001, epochs: 300}
  IMDB: {layers: 5, norm: layer}
tuned: {width: 32, heads: 4, norm: layer, lr: 0.005, epochs: 50, eval_every: 2}
