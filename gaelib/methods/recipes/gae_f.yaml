paper:
  source: released
  general: &paper {mask_rate: 0, loss: mse, feature_decoder: mlp, width: 64, activation: relu,
                   dropout: 0.5, lr: 0.0001, epochs: 1500}
  link_prediction: {layers: 1, eval_every: 10}
tuned:
  source: ours
  general: {<<: *paper, lr: 0.01, epochs: 100}
