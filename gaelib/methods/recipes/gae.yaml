extends: shared/structure
mask: none
graph_classification, hetero_classification: {mask: none, mask_rate: 0.7}
link_prediction: {layers: 1}
paper:
  general: {width: 64, activation: relu}
  # The released command trains one layer of 128, then scores a second that it never trained.
  link_prediction: {width: 128, eval_every: 10}
  graph_classification: {dropout: 0.5, lr: 0.01}
  IMDB: {dropout: 0}
original: {extends: paper}
tuned:
  lr: 0.003
  link_prediction: {dropout: 0.5, lr: 0.005, decoder_width: 64, epochs: 50}
