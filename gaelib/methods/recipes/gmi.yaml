paper:
  source: ours
  general: &general {layers: 1, width: 512, activation: prelu, dropout: 0, lr: 0.001,
                     weight_decay: 0, clip: 0, normalize_features: true, epochs: 550,
                     loss_patience: 20, probe_decay: 0.00001}
  Cora: {source: released, layers: 2}
  CiteSeer: {source: released}
  PubMed: {source: released}
tuned:
  source: ours
  general: {<<: *general, width: 256, normalize_features: false, probe_normalize: true,
            pair_sample: 64, epochs: 60, eval_every: 20}
  Photo: &probe {probe_standardize: true}
  Computers: *probe
