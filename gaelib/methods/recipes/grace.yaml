paper:
  source: ours
  general: &general {width: 128, hidden_width: 256, activation: relu, dropout: 0, lr: 0.0005,
                     weight_decay: 0.00001, clip: 0, precision: mixed}
  Cora: {source: released}
  CiteSeer: {source: released, width: 256, hidden_width: 512, projector_width: 256,
             activation: prelu, lr: 0.001, temperature: 0.9, edge_drop_b: 0, feature_drop_b: 0.2}
  PubMed: {source: released, width: 256, hidden_width: 512, projector_width: 256, lr: 0.001,
           epochs: 1500, temperature: 0.7, edge_drop_a: 0.4, edge_drop_b: 0.1, feature_drop_a: 0,
           feature_drop_b: 0.2}
tuned:
  source: ours
  general: {<<: *general, anchor_sample: 256}
  Photo: &amazon {norm: batch, probe_standardize: true}
  Computers: *amazon
  CiteSeer: {layers: 1, width: 512, activation: prelu, lr: 0.001, epochs: 50, eval_every: 25,
             probe_normalize: true}
