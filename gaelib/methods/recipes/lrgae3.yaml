paper:
  source: released
  general: &paper {views: AA, encoder: gat, heads: 4, hidden_width: 512, width: 128,
                   activation: prelu, dropout: 0.2, lr: 0.0001, epochs: 1500}
  link_prediction: {encoder: gcn, eval_every: 10}
  graph_classification: {encoder: gin, dropout: 0, weight_decay: 0, epochs: 200, eval_every: 5}
tuned:
  source: ours
  general: {<<: *paper, hidden_width: 0, lr: 0.002, epochs: 100}
  graph_classification: {encoder: gin, width: 128, dropout: 0, embedding: cat,
                         lr: 0.001, weight_decay: 0, scale_features: true, batch_size: 64,
                         epochs: 20, eval_every: 1000}
  REDDIT-BINARY: {epochs: 6}
  COLLAB: {epochs: 4}
