extends: shared/hgb
general: {weight_decay: 0.0001, patience: 30}
DBLP: {typed_inputs: identity}
ACM: {typed_inputs: target}
paper:
  general: {heads: 8, width: 64, lr: 0.0005, epochs: 300}
  IMDB: {layers: 5, lr: 0.001, weight_decay: 0.0002, slope: 0.1}
tuned: {heads: 2, width: 32, dropout: 0.2, lr: 0.002, epochs: 80, eval_every: 4}
