extends: [shared/structure, shared/s2gae_repository]
NCI1: {encoder: gin}
paper:
  general: {decoder_layers: 3, decoder_width: 128, decoder_dropout: 0, width: 256, lr: 0.001,
            weight_decay: 0, probe_decay: 0}
  link_prediction: {width: 128, activation: relu, dropout: 0, decoder_width: 256}
  graph_classification: {decoder_layers: 2}
  hetero_classification: {decoder_layers: 2, decoder_width: 32, decoder_dropout: 0.2,
                          probe_decay: 0.00005}
  REDDIT-BINARY: {encoder: gin}
  IMDB: {dropout: 0}
tuned:
  link_prediction: {decoder_width: 64}
  COLLAB: {epochs: 2}
  Computers: {norm: batch, lr: 0.003, epochs: 100}
