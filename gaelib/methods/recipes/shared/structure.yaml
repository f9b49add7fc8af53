# What the structure autoencoders of the lrGAE paper have in common.
extends: shared/collections
hetero_classification: {mask: edge, mask_rate: 0.5, norm: batch, activation: relu, embedding: cat,
                        lr: 0.005, weight_decay: 0.00005}
graph_classification: {mask: edge, lr: 0.001}
paper:
  general: {source: released, epochs: 500}
  graph_classification: {epochs: 100}
  hetero_classification: {width: 256, dropout: 0.5}
tuned:
  general: {width: 128, dropout: 0.8, embedding: cat, epochs: 150}
  hetero_classification: {width: 128, dropout: 0.2, epochs: 60, eval_every: 20}
  DBLP: {dropout: 0.5, epochs: 100}
