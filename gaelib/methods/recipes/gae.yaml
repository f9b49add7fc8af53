paper:
  source: released
  general: {mask: none, width: 64, activation: relu, dropout: 0.5, epochs: 500}
  # The released command trains one layer of 128, then scores a second that it never trained.
  link_prediction: {layers: 1, width: 128, eval_every: 10}
tuned:
  source: ours
  general: {mask: none, width: 128, dropout: 0.8, lr: 0.003, embedding: cat, epochs: 150}
  link_prediction: {layers: 1, dropout: 0.5, lr: 0.005, decoder_width: 64, epochs: 50}
