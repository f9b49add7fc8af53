paper:
  source: released
  general: &paper {encoder: gat, heads: 4, width: 1024, activation: prelu, dropout: 0.2,
                   lr: 0.0001, epochs: 1500, precision: mixed}
  link_prediction: {encoder: gcn, layers: 1, width: 128}
  PubMed: {embedding: cat}
  clustering/CS: {width: 512}
tuned:
  source: ours
  general: {<<: *paper, width: 512, dropout: 0.5, mask_rate: 0.5, lr: 0.001, embedding: cat,
            epochs: 200}
  link_prediction: {encoder: gcn, layers: 1, dropout: 0.2, mask_rate: 0.7, width: 128, epochs: 100}
