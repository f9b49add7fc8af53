paper:
  source: released
  general: &paper {encoder: gat, heads: 8, width: 512, activation: prelu, dropout: 0.5,
                   lr: 0.001, weight_decay: 0, epochs: 1500, precision: mixed}
  link_prediction: {encoder: gcn, decoder_layers: 2}
  PubMed: {embedding: cat}
tuned:
  source: ours
  general: {<<: *paper, width: 256, epochs: 100}
