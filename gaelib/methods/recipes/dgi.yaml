extends: shared/infomax
paper:
  general: {normalize_features: true, epochs: 1000, probe_decay: 0}
  Cora, CiteSeer, PubMed: {source: released}
  PubMed: {width: 256}
