extends: shared/s2gae_repository
general: {mask_rate: 0.8, decoder_dropout: 0.5, activation: relu, input_dropout: 0, weight_decay: 0}
# The defaults of the repository's scripts.
paper:
  general: {source: released, decoder_width: 256}
  nodes, graph_classification: {decoder_layers: 3, lr: 0.001, epochs: 400}
  link_prediction: {mask_rate: 0.452, mask_both_directions: true, eval_every: 5, patience: 50}
original:
  # The figures that the colaGAE paper quotes for these two are GraphSAGE's.
  link_prediction/Cora, CiteSeer: {encoder: sage}
tuned: {source: ours, decoder_width: 64, epochs: 100}
