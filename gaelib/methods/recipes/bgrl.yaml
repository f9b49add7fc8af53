extends: shared/contrastive
general: {norm: batch, activation: prelu, weight_decay: 0.00001, normalize_features: true}
paper:
  general: {hidden_width: 256, lr: 0.0005, epochs: 10000, eval_every: 500, edge_drop_a: 0.4,
            edge_drop_b: 0.1, feature_drop_a: 0.1, feature_drop_b: 0.2}
  Photo: {source: released, lr: 0.0001}
  Computers: {source: released, edge_drop_a: 0.5, edge_drop_b: 0.4, feature_drop_a: 0.2,
              feature_drop_b: 0.1}
  CS: {source: released, width: 256, hidden_width: 512, lr: 0.00001, edge_drop_a: 0.3,
       edge_drop_b: 0.2, feature_drop_a: 0.3, feature_drop_b: 0.4}
  Physics: {source: released, lr: 0.00001, feature_drop_b: 0.4}
tuned:
  general: {width: 256, lr: 0.002, epochs: 100, eval_every: 25, edge_drop_a: 0.5, edge_drop_b: 0.5,
            feature_drop_a: 0.4, feature_drop_b: 0.4, precision: mixed}
  Cora, CiteSeer: {width: 512}
  CiteSeer: {layers: 1}
