# One recipe for every graph and preset, chosen on validation nodes (docs/own-graph.md).
source: ours
general: {epochs: 60, lr: 0.003, weight_decay: 0, clip: 0, scale_features: true,
          minibatch: false, eval_every: 1000}
named: {scale_features: true}
