# One recipe for every graph and preset, chosen on validation hold-outs. An epoch is one step.
general: {source: ours, epochs: 400, eval_every: 1000, lr: 0.01, weight_decay: 0.05,
          clip: 0, scale_features: true, minibatch: false}
search:
  lr: [0.003, 0.01, 0.03]
  weight_decay: [0, 0.05, 0.2]
  candidates: [50, 100, 200]
  decoder_width: [32, 64, 128]
