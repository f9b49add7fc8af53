paper:
  source: released
  general: {views: AB, width: 128, dropout: 0.8, embedding: cat, epochs: 500}
  link_prediction: {layers: 1, eval_every: 10}
  link_prediction/PubMed: {dropout: 0.2}
  graph_classification: {mask: edge, dropout: 0, lr: 0.001, weight_decay: 0, epochs: 100,
                         eval_every: 5}
  MUTAG: {encoder: gin}
  REDDIT-BINARY: {encoder: gin}
  NCI1: {encoder: gin}
  hetero_classification: {mask: edge, mask_rate: 0.5, width: 256, norm: batch, activation: relu, dropout: 0.5,
                          embedding: cat, lr: 0.005, weight_decay: 0.00005}
  IMDB: {dropout: 0}
tuned:
  source: ours
  general: {views: AB, width: 128, dropout: 0.8, embedding: cat, epochs: 150}
  link_prediction: {layers: 1, width: 256, norm: batch, decoder_width: 64, epochs: 100}
  graph_classification: {mask: edge, width: 128, dropout: 0, embedding: cat,
                         lr: 0.001, weight_decay: 0, scale_features: true, batch_size: 64,
                         epochs: 20, eval_every: 1000}
  COLLAB: {epochs: 4, probe_standardize: true}
  MUTAG: {encoder: gin}
  REDDIT-BINARY: {epochs: 6, probe_standardize: true}
  NCI1: {encoder: gin, probe_standardize: true}
  hetero_classification: {mask: edge, mask_rate: 0.5, width: 128, norm: batch, activation: relu,
                          dropout: 0.2, embedding: cat, lr: 0.005, epochs: 60, eval_every: 20,
                          probe_decay: 0.01}
  IMDB: {probe_decay: 0.001}
  DBLP: {dropout: 0.5, epochs: 100}
  node_classification/Computers: &computers {norm: batch, dropout: 0.5, epochs: 300, eval_every: 100,
                                             probe_standardize: true, probe_decay: 0.005}
  clustering/Computers: *computers
  node_classification/Photo: &photo {<<: *computers, layers: 1, width: 512, mask: edge,
                                     mask_rate: 0.3, lr: 0.003, epochs: 150, eval_every: 50}
  clustering/Photo: *photo
  link_prediction/PubMed: {layers: 2, dropout: 0.5, mask: edge, mask_rate: 0.3,
                           mask_both_directions: true, decoder_width: 256, lr: 0.005,
                           weight_decay: 0, epochs: 1000, eval_every: 50}
  # The winners of searches on validation scores (reports/searches).
  link_prediction/Cora: {width: 512, activation: none, mask: edge, decoder_width: 256,
                         decoder_dropout: 0.5, weight_decay: 0.0005, epochs: 200, eval_every: 10}
  node_classification/CS: &coauthors {layers: 1, width: 512, norm: batch, lr: 0.003, epochs: 30,
                                      eval_every: 10}
  clustering/CS: *coauthors
  node_classification/Physics: &physics {<<: *coauthors, mask: edge, mask_rate: 0.2, epochs: 20,
                                         eval_every: 5}
  clustering/Physics: *physics
