extends: shared/infomax
CiteSeer: {normalize_features: true}
paper:
  general: {epochs: 3000, probe_decay: 0}
  # The released settings, but on the whole graph and with no thresholds on CiteSeer's diffusion.
  Cora, CiteSeer, PubMed: {source: described}
  CiteSeer: {probe_decay: 0.01}
tuned:
  general: {width: 256, diffusion_steps: 6}
  CiteSeer, Photo, Computers: {width: 512}
  Photo, Computers: {epochs: 20, eval_every: 10}
