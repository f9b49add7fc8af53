paper:
  source: released
  general: &paper {views: AB, right_layer: -1, encoder: gat, heads: 4, hidden_width: 512, width: 128,
                   activation: prelu, dropout: 0.2, lr: 0.0001, epochs: 1500}
  link_prediction: {encoder: gcn, eval_every: 10}
tuned:
  source: ours
  general: {<<: *paper, hidden_width: 0, lr: 0.002, epochs: 100}
