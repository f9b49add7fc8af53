extends: shared/features
paper:
  hidden_width: 512
  link_prediction: {eval_every: 10}
original: {extends: paper}
tuned:
  general: {lr: 0.002, epochs: 100}
  link_prediction: {encoder: gat}
