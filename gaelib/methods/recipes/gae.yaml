paper:
  source: released
  general: {mask: none, width: 64, activation: relu, dropout: 0.5, epochs: 500}
  # The released command trains one layer of 128, then scores a second that it never trained.
  link_prediction: {layers: 1, width: 128, eval_every: 10}
  graph_classification: {weight_decay: 0, epochs: 100, eval_every: 5}
  hetero_classification: {mask: none, width: 256, norm: batch, activation: relu, dropout: 0.5,
                          embedding: cat, lr: 0.005, weight_decay: 0.00005}
  IMDB: {dropout: 0}
tuned:
  source: ours
  general: {mask: none, width: 128, dropout: 0.8, lr: 0.003, embedding: cat, epochs: 150}
  link_prediction: {layers: 1, dropout: 0.5, lr: 0.005, decoder_width: 64, epochs: 50}
  graph_classification: {width: 128, dropout: 0, embedding: cat,
                         lr: 0.001, weight_decay: 0, scale_features: true, batch_size: 64,
                         epochs: 20, eval_every: 1000}
  REDDIT-BINARY: {epochs: 6, probe_standardize: true}
  NCI1: {probe_standardize: true}
  COLLAB: {epochs: 4, probe_standardize: true}
  hetero_classification: {mask: none, width: 128, norm: batch, activation: relu,
                          dropout: 0.2, embedding: cat, lr: 0.005, epochs: 60, eval_every: 20,
                          probe_decay: 0.01}
  IMDB: {probe_decay: 0.001}
  DBLP: {dropout: 0.5, epochs: 100}
