extends: shared/infomax
paper:
  general: {normalize_features: true, epochs: 550, probe_decay: 0.00001}
  Cora, CiteSeer, PubMed: {source: released}
  Cora: {layers: 2}
tuned: {width: 256, pair_sample: 64}
