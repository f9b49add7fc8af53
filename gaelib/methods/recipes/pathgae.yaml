# One recipe for every graph and preset, chosen on validation hold-outs. An epoch is one step.
general: {source: ours, epochs: 400, eval_every: 1000, lr: 0.01, weight_decay: 0.05,
          clip: 0, scale_features: true, minibatch: false}
