# What the masked feature autoencoders of the lrGAE paper have in common.
extends: shared/collections
general: {encoder: gat, heads: 4, activation: prelu, dropout: 0.2, lr: 0.0001, epochs: 1500}
link_prediction: {encoder: gcn}
graph_classification: {encoder: gin, epochs: 200}
paper: {source: released}
