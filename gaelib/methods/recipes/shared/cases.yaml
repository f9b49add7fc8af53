# The lrGAE paper's cases 5 to 8, which differ in their views and layers.
extends: shared/structure
general: {dropout: 0.8, embedding: cat}
MUTAG, NCI1: {encoder: gin}
paper:
  link_prediction: {eval_every: 10}
  link_prediction/PubMed: {dropout: 0.2}
  REDDIT-BINARY: {encoder: gin}
original: {extends: paper}
tuned:
  link_prediction: {width: 256, norm: batch, decoder_width: 64, epochs: 100}
