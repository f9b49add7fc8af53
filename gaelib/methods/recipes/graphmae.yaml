extends: [shared/masked, shared/graphmae_tables]
paper:
  link_prediction: {width: 128}
  node_classification/Physics: {width: 16}
  clustering/CS: {width: 512}
  graph_classification: {decoder_dropout: 0}
tuned:
  link_prediction: {width: 128, epochs: 100}
  CS, Physics: {encoder: gcn, layers: 1, norm: batch, dropout: 0.2, lr: 0.002, eval_every: 20}
  CS: {epochs: 60}
  Physics: {epochs: 80}
original:
  # A misspelt key makes its script pool by the mean.
  NCI1: {source: described, epochs: 300, mask_rate: 0.25, gamma: 2, replace: 0.1, pooling: mean,
         lr: 0.001, cosine_lr: true, batch_size: 16}
