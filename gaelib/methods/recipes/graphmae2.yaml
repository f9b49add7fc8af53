extends: shared/masked
heads: 8
paper:
  clustering/CS: {width: 512}
  graph_classification: {decoder_dropout: 0}
tuned:
  link_prediction: {lr: 0.003, epochs: 60}
  CS: {encoder: gcn, layers: 1, norm: batch, dropout: 0.2, lr: 0.002, epochs: 60, eval_every: 20}
original:
  nodes/Cora: {last_heads: 8, epochs: 2000, weight_decay: 0.0002, latent_weight: 0.15, momentum: 0}
  nodes/CiteSeer: {heads: 4, last_heads: 4, epochs: 500, lr: 0.0005, weight_decay: 0.0001,
                   latent_weight: 0.1, momentum: 1}
  nodes/PubMed: {width: 512, heads: 2, last_heads: 2, epochs: 2000, lr: 0.005,
                 weight_decay: 0.00001, mask_rate: 0.9, gamma: 4, momentum: 0.995,
                 probe_decay: 0.0005}
