extends: shared/two_views
paper:
  Cora: {source: released}
  CiteSeer: {source: released, width: 256, hidden_width: 512, projector_width: 256,
             activation: prelu, lr: 0.001, temperature: 0.9, edge_drop_b: 0, feature_drop_b: 0.2}
  PubMed: {source: released, width: 256, hidden_width: 512, projector_width: 256, lr: 0.001,
           epochs: 1500, temperature: 0.7, edge_drop_a: 0.4, edge_drop_b: 0.1, feature_drop_a: 0,
           feature_drop_b: 0.2}
tuned:
  CiteSeer: {epochs: 50, eval_every: 25}
