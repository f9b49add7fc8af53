paper:
  source: released
  general: &general {width: 512, activation: relu, plain_last: true, dropout: 0, lr: 0.001,
                     weight_decay: 0, clip: 0, normalize_features: true, epochs: 50,
                     probe_decay: 0.0001}
  CiteSeer: {layers: 1, epochs: 20, decorrelation: 0.0005, feature_drop: 0, probe_decay: 0.01}
  PubMed: {epochs: 100, edge_drop: 0.5, feature_drop: 0.3}
  Photo: &amazon {normalize_features: false, edge_drop: 0.3, feature_drop: 0.2}
  Computers: {<<: *amazon, decorrelation: 0.0005, feature_drop: 0.1}
  CS: {encoder: mlp, norm: batch, normalize_features: false, feature_drop: 0.2}
  Physics: {normalize_features: false, epochs: 100, edge_drop: 0.5, feature_drop: 0.5}
  ogbn-arxiv: &ogb {source: ours, normalize_features: false}
  ogbn-mag: *ogb
tuned:
  source: ours
  general: {<<: *general, width: 256, normalize_features: false, epochs: 40, eval_every: 10}
  # The winners of searches on validation scores (reports/searches).
  Photo: {layers: 1, width: 512, edge_drop: 0.4, feature_drop: 0.1, epochs: 60, eval_every: 20,
          probe_standardize: true, probe_decay: 0.02}
  CiteSeer: {layers: 1, width: 512, normalize_features: true, edge_drop: 0.7, feature_drop: 0.2,
             decorrelation: 0.002, epochs: 30, eval_every: 5, probe_decay: 0.002}
