paper:
  source: ours
  general: &general {encoder: mlp, width: 128, hidden_width: 512, activation: relu,
                     plain_last: true, input_dropout: 0.3, dropout: 0, lr: 0.005, clip: 0,
                     normalize_features: true, epochs: 500, probe_decay: 0.005}
  Cora: {source: released}
  CiteSeer: {source: released, layers: 1, weight_decay: 0.0001, epochs: 100, input_dropout: 0.1,
             triplet_weight: 5, bound: 0.4, shuffles: 5, probe_decay: 0.05}
  PubMed: &long {source: released, lr: 0.01, weight_decay: 0.0001, epochs: 1000,
                 input_dropout: 0.4, triplet_weight: 20, margin: 0.5, bound: 0.5, shuffles: 3,
                 probe_decay: 0.01}
  Photo: &amazon {<<: *long, input_dropout: 0.1, triplet_weight: 100, margin: 0.9, bound: 0.9,
                  shuffles: 1, probe_decay: 0}
  Computers: {<<: *amazon, bound_weight: 2, margin: 0.4, bound: 0.6, shuffles: 5}
tuned:
  source: ours
  general: {<<: *general, hidden_width: 256, shuffles: 2, triplet_weight: 50, epochs: 150,
            probe_decay: 0}
  Photo: &normed {norm: batch, normalize_features: false, probe_standardize: true}
  Computers: *normed
