paper:
  source: ours
  general: &general {width: 128, hidden_width: 256, activation: relu, dropout: 0, lr: 0.0005,
                     weight_decay: 0.00001, clip: 0, normalize_features: true, precision: mixed}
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
  source: ours
  general: {<<: *general, width: 256, hidden_width: 0, normalize_features: false,
            probe_normalize: true, lr: 0.002, anchor_sample: 256, epochs: 80, eval_every: 20}
  Photo: &amazon {norm: batch, probe_normalize: false, probe_standardize: true}
  Computers: *amazon
  CiteSeer: {layers: 1, width: 512, activation: prelu, temperature: 0.9, lr: 0.001,
             probe_decay: 0.005}
