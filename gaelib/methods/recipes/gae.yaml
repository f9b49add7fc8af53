paper:
  source: released
  general: {mask: none, width: 64, activation: relu, dropout: 0.5, epochs: 500}
  # The released command trains one layer of 128, then scores a second that it never trained.
  link_prediction: {layers: 1, width: 128, eval_every: 10}
tuned:
  source: ours
  general: {mask: none, width: 64, activation: relu, dropout: 0.5, epochs: 100}
