# The contrastive baselines, whose `paper` preset is their own repository's where that has one.
general: {source: ours, dropout: 0, clip: 0}
original: {extends: paper}
