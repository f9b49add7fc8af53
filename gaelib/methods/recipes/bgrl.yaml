paper:
  source: ours
  general: &general {width: 128, hidden_width: 256, norm: batch, activation: prelu, dropout: 0,
                     lr: 0.0005, weight_decay: 0.00001, clip: 0, normalize_features: true,
                     epochs: 10000, eval_every: 500, edge_drop_a: 0.4, edge_drop_b: 0.1,
                     feature_drop_a: 0.1, feature_drop_b: 0.2}
  Photo: {source: released, lr: 0.0001}
  Computers: {source: released, edge_drop_a: 0.5, edge_drop_b: 0.4, feature_drop_a: 0.2,
              feature_drop_b: 0.1}
  CS: {source: released, width: 256, hidden_width: 512, lr: 0.00001, edge_drop_a: 0.3,
       edge_drop_b: 0.2, feature_drop_a: 0.3, feature_drop_b: 0.4}
  Physics: {source: released, lr: 0.00001, feature_drop_b: 0.4}
tuned:
  source: ours
  general: {<<: *general, width: 256, hidden_width: 0, lr: 0.002, epochs: 100, eval_every: 25,
            edge_drop_a: 0.5, edge_drop_b: 0.5, feature_drop_a: 0.4, feature_drop_b: 0.4,
            probe_normalize: true, precision: mixed}
  Cora: {width: 512, probe_normalize: false}
  Photo: &probe {probe_normalize: false, probe_standardize: true}
  Computers: *probe
  CiteSeer: {layers: 1, width: 512, probe_normalize: false, probe_standardize: true,
             probe_decay: 0.5}
