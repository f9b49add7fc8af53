paper:
  source: released
  general: {mask: edge, symmetric_views: false, decoder: cross, decoder_layers: 3,
            decoder_width: 128, decoder_dropout: 0, width: 256, dropout: 0.5, lr: 0.001,
            weight_decay: 0, epochs: 500, probe_decay: 0}
  link_prediction: {width: 128, activation: relu, dropout: 0, decoder_width: 256}
  graph_classification: {decoder_layers: 2, dropout: 0, epochs: 100, eval_every: 5}
  REDDIT-BINARY: {encoder: gin}
  NCI1: {encoder: gin}
  hetero_classification: {mask_rate: 0.5, width: 256, norm: batch, activation: relu, dropout: 0.5,
                          embedding: cat, lr: 0.005, weight_decay: 0.00005}
  IMDB: {dropout: 0}
tuned:
  source: ours
  general: {mask: edge, symmetric_views: false, decoder: cross, width: 128, dropout: 0.8,
            embedding: cat, epochs: 150}
  link_prediction: {decoder_width: 64}
  graph_classification: {width: 128, dropout: 0, embedding: cat,
                         lr: 0.001, weight_decay: 0, scale_features: true, batch_size: 64,
                         epochs: 20, eval_every: 1000}
  COLLAB: {epochs: 2, probe_standardize: true}
  REDDIT-BINARY: {epochs: 6, probe_standardize: true}
  NCI1: {encoder: gin, probe_standardize: true}
  hetero_classification: {mask_rate: 0.5, width: 128, norm: batch, activation: relu,
                          dropout: 0.2, embedding: cat, lr: 0.005, epochs: 60, eval_every: 20,
                          probe_decay: 0.01}
  IMDB: {probe_decay: 0.001}
  DBLP: {dropout: 0.5, epochs: 100}
  Computers: {norm: batch, lr: 0.003, epochs: 100, probe_standardize: true}
