extends: shared/collections
general: {mask_rate: 0, loss: mse, feature_decoder: mlp, width: 64}
graph_classification: {encoder: gin}
paper:
  general: {source: released, activation: relu, lr: 0.0001, epochs: 1500}
  # The size of the released command. Its own loss is zero, so it takes GAE_f's.
  link_prediction: {width: 128, eval_every: 10}
  graph_classification: {dropout: 0.5, batch_size: 128, epochs: 200}
original: {extends: paper}
tuned:
  general: {lr: 0.003, weight_decay: 0, epochs: 120}
  link_prediction: {layers: 1, dropout: 0.2}
  REDDIT-BINARY: {encoder: gcn}
