paper:
  source: ours
  general: &general {layers: 1, width: 512, activation: prelu, dropout: 0, lr: 0.001,
                     weight_decay: 0, clip: 0, normalize_features: true, epochs: 1000,
                     loss_patience: 20, probe_decay: 0}
  Cora: {source: released}
  CiteSeer: {source: released}
  PubMed: {source: released, width: 256}
tuned:
  source: ours
  general: {<<: *general, normalize_features: false, epochs: 60, eval_every: 20}
  Photo: &probe {probe_standardize: true}
  Computers: *probe
