extends: shared/cases
views: AB
link_prediction: {layers: 1}
paper:
  IMDB: {dropout: 0}
tuned:
  nodes/Photo, Computers: {norm: batch, dropout: 0.5}
  nodes/Computers: {epochs: 300, eval_every: 100}
  nodes/Photo: {layers: 1, width: 512, mask: edge, mask_rate: 0.3, lr: 0.003}
  link_prediction/PubMed: {layers: 2, dropout: 0.5, mask: edge, mask_rate: 0.3,
                           mask_both_directions: true, decoder_width: 256, lr: 0.005,
                           weight_decay: 0, epochs: 1000, eval_every: 50}
  # The winners of searches on validation scores (reports/searches).
  link_prediction/Cora: {width: 512, activation: none, mask: edge, decoder_width: 256,
                         decoder_dropout: 0.5, weight_decay: 0.0005, epochs: 200, eval_every: 10}
  nodes/CS, Physics: {layers: 1, width: 512, norm: batch, lr: 0.003}
  nodes/CS: {epochs: 30, eval_every: 10}
  nodes/Physics: {mask: edge, mask_rate: 0.2, epochs: 20, eval_every: 5}
