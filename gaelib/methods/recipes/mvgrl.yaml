# The released settings, but on the whole graph and with no thresholds on CiteSeer's diffusion.
paper:
  source: ours
  general: &general {layers: 1, width: 512, activation: prelu, dropout: 0, lr: 0.001,
                     weight_decay: 0, clip: 0, epochs: 3000, loss_patience: 20, probe_decay: 0}
  CiteSeer: {normalize_features: true, probe_decay: 0.01}
tuned:
  source: ours
  general: {<<: *general, width: 256, diffusion_steps: 6, epochs: 60, eval_every: 20}
  Photo: &amazon {width: 512, epochs: 20, eval_every: 10, probe_standardize: true,
                  probe_decay: 0.005}
  Computers: *amazon
  CiteSeer: {width: 512, normalize_features: true, probe_normalize: true}
