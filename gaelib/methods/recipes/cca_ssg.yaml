extends: shared/contrastive
general: {activation: relu, plain_last: true, lr: 0.001, weight_decay: 0}
paper:
  general: {source: released, width: 512, normalize_features: true, epochs: 50, probe_decay: 0.0001}
  Photo, Computers, CS, Physics, ogbn-arxiv, ogbn-mag: {normalize_features: false}
  CiteSeer: {layers: 1, epochs: 20, decorrelation: 0.0005, feature_drop: 0, probe_decay: 0.01}
  PubMed: {epochs: 100, edge_drop: 0.5, feature_drop: 0.3}
  Photo: {edge_drop: 0.3, feature_drop: 0.2}
  Computers: {edge_drop: 0.3, feature_drop: 0.1, decorrelation: 0.0005}
  CS: {encoder: mlp, norm: batch, feature_drop: 0.2}
  Physics: {epochs: 100, edge_drop: 0.5, feature_drop: 0.5}
  ogbn-arxiv, ogbn-mag: {source: ours}
tuned:
  general: {width: 256, epochs: 40, eval_every: 10}
  # The winners of searches on validation scores (reports/searches).
  Photo: {layers: 1, width: 512, edge_drop: 0.4, feature_drop: 0.1, epochs: 60, eval_every: 20}
  CiteSeer: {layers: 1, width: 512, normalize_features: true, edge_drop: 0.7, feature_drop: 0.2,
             decorrelation: 0.002, epochs: 30, eval_every: 5}
