paper:
  source: released
  general: &paper {mask_rate: 0, loss: mse, feature_decoder: mlp, width: 64, activation: relu,
                   dropout: 0.5, lr: 0.0001, epochs: 1500}
  link_prediction: {layers: 1, eval_every: 10}
  graph_classification: {encoder: gin, weight_decay: 0, batch_size: 128, epochs: 200, eval_every: 5}
tuned:
  source: ours
  general: {<<: *paper, activation: elu, lr: 0.003, weight_decay: 0, epochs: 120}
  link_prediction: {layers: 1, dropout: 0.2}
  graph_classification: {encoder: gin, width: 128, dropout: 0, embedding: cat,
                         lr: 0.001, weight_decay: 0, scale_features: true, batch_size: 64,
                         epochs: 20, eval_every: 1000}
  REDDIT-BINARY: {encoder: gcn, epochs: 6, probe_standardize: true}
  NCI1: {probe_standardize: true}
  COLLAB: {epochs: 4, probe_standardize: true}
  Photo: &probe {probe_standardize: true}
  Computers: *probe
  CS: *probe
