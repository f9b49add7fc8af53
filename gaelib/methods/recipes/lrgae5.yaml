paper:
  source: released
  general: {views: AA, width: 128, dropout: 0.8, embedding: cat, epochs: 500}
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
  general: {views: AA, width: 128, dropout: 0.8, embedding: cat, epochs: 150}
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
  # The winner of lrgae7's search on Cora has one view, which makes it this case.
  node_classification/Cora: &cora {width: 256, eval_every: 25, probe_decay: 0.005}
  clustering/Cora: *cora
