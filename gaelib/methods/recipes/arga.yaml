extends: shared/classic
general: {width: 32, lr: 0.0005}
paper:
  clustering: {epochs: 50}
  Photo, Computers: {norm: batch}
tuned:
  general: {lr: 0.005, pair_sample: 64, epochs: 40, eval_every: 5}
  PubMed: {width: 128, epochs: 25}
  Photo, Computers: {layers: 1, width: 256, epochs: 20}
