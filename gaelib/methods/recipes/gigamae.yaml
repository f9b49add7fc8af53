paper:
  source: released
  general: &paper {encoder: gat, heads: 8, width: 512, activation: prelu, dropout: 0.5,
                   lr: 0.001, weight_decay: 0, epochs: 1500, precision: mixed}
  link_prediction: {encoder: gcn, decoder_layers: 2}
  PubMed: {embedding: cat}
tuned:
  source: ours
  general: {<<: *paper, mask_rate: 0.5, lr: 0.0003, epochs: 120, eval_every: 40}
  link_prediction: {encoder: gcn, layers: 1, mask_rate: 0.7, lr: 0.001, epochs: 80}
  Photo: &large {encoder: gcn, layers: 1, norm: batch, lr: 0.001, epochs: 60, eval_every: 20,
                 probe_standardize: true, probe_decay: 0.005}
  Computers: *large
  CS: {<<: *large, probe_decay: 0.05}
