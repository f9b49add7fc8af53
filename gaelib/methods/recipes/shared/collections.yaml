# Collections of graphs: the lrGAE scripts' schedule, and our short one.
graph_classification: {dropout: 0, weight_decay: 0, eval_every: 5}
tuned:
  source: ours
  graph_classification: {width: 128, embedding: cat, lr: 0.001, scale_features: true,
                         batch_size: 64, epochs: 20, eval_every: 1000}
  REDDIT-BINARY: {epochs: 6}
  COLLAB: {epochs: 4}
