extends: shared/two_views
paper:
  normalize_features: true
  Photo: {source: released, width: 256, hidden_width: 512, projector_width: 64, lr: 0.1,
          epochs: 2000, temperature: 0.3, edge_drop_a: 0.3, edge_drop_b: 0.5, feature_drop_a: 0.1,
          feature_drop_b: 0.1}
  Computers: {source: released, activation: rrelu, lr: 0.01, epochs: 2000, temperature: 0.2,
              edge_drop_a: 0.6, edge_drop_b: 0.3, feature_drop_a: 0.2, feature_drop_b: 0.3}
  CS: {source: released, width: 256, hidden_width: 512, projector_width: 256, activation: rrelu,
       epochs: 1000, edge_drop_a: 0.3, edge_drop_b: 0.2}
  Physics: {source: released, projector_width: 64, activation: rrelu, lr: 0.01, epochs: 1500,
            temperature: 0.5, edge_drop_a: 0.4, edge_drop_b: 0.1, feature_drop_a: 0.1}
tuned:
  general: {width: 256, hidden_width: 0, lr: 0.002, epochs: 80, eval_every: 20}
  CiteSeer: {temperature: 0.9}
