paper:
  source: described
  general: &paper {encoder: gat, heads: 8, width: 1024, activation: prelu, dropout: 0.2,
                   lr: 0.0001, epochs: 1500, precision: mixed, replace: 0.57}
  link_prediction: {encoder: gcn, layers: 1}
  PubMed: {embedding: cat}
tuned:
  source: ours
  general: {<<: *paper, width: 512, lr: 0.001, epochs: 200}
