paper:
  source: released
  general: {width: 256, dropout: 0.8, embedding: cat, alpha: 0.001, epochs: 500}
  clustering: {width: 128, alpha: 0}
  link_prediction: {layers: 1, width: 128, norm: batch, decoder_width: 128, alpha: 0.003}
  link_prediction/PubMed: {dropout: 0.2}
  graph_classification: {mask: edge, mask_rate: 0.5, dropout: 0, lr: 0.001, weight_decay: 0,
                         epochs: 100, eval_every: 5}
  REDDIT-BINARY: {encoder: gin}
  NCI1: {encoder: gin}
  hetero_classification: {mask: edge, mask_rate: 0.5, width: 256, norm: batch, activation: relu, dropout: 0.5,
                          embedding: cat, lr: 0.005, weight_decay: 0.00005, alpha: 0}
  IMDB: {dropout: 0}
tuned:
  source: ours
  # At the released lr of 0.01, the decoder's ReLUs can all die on dense features such as Photo's.
  general: {width: 256, dropout: 0.8, embedding: cat, lr: 0.003, epochs: 150}
  link_prediction: {layers: 1, norm: batch, dropout: 0.5, lr: 0.005, epochs: 50}
  graph_classification: {mask: edge, mask_rate: 0.5, width: 128, dropout: 0, embedding: cat,
                         lr: 0.001, weight_decay: 0, scale_features: true, batch_size: 64,
                         epochs: 20, eval_every: 1000}
  COLLAB: {epochs: 4, probe_standardize: true}
  REDDIT-BINARY: {epochs: 6, probe_standardize: true}
  NCI1: {encoder: gin, probe_standardize: true}
  hetero_classification: {mask: edge, mask_rate: 0.5, width: 128, norm: batch, activation: relu,
                          dropout: 0.2, embedding: cat, lr: 0.005, epochs: 60, eval_every: 20,
                          probe_decay: 0.01, alpha: 0}
  IMDB: {probe_decay: 0.001}
  DBLP: {dropout: 0.5, epochs: 100}
  # The winner of a search on validation scores (reports/searches).
  link_prediction/CiteSeer: {mask: edge, decoder_width: 256, dropout: 0.8, alpha: 0.003, lr: 0.003,
                             weight_decay: 0, epochs: 400, eval_every: 25}
