# The schedule in the lrGAE script leaves [0, 1], so it and the uniformity term follow AUG-MAE's
# paper. adversarial_end and uniformity were chosen on Cora's validation accuracy.
extends: [shared/masked, shared/graphmae_tables]
paper:
  general: {source: described, heads: 8, replace: 0.57, adversarial_end: 0.5}
  graph_classification: {dropout: 0.2}
tuned:
  general: {heads: 8, replace: 0.57}
  link_prediction: {width: 256, epochs: 80}
original:
  # The repository's uniformity term is all but constant.
  uniformity: 0
  nodes/Cora, CiteSeer, PubMed: {source: described}
  nodes/Cora, CiteSeer: {adversarial_start: 0.9}
  nodes/PubMed, ogbn-arxiv: {adversarial_start: 0.7}
  nodes/PubMed: {epochs: 1500, share_penalty: 0.001}
  graph_classification: {generator_lr: 0.001, share_penalty: 0.01}
  IMDB-BINARY, IMDB-MULTI: {adversarial_end: 0.6}
  PROTEINS: {adversarial_end: 0.7, adversarial_power: 0.8}
  COLLAB: {adversarial_end: 0.4, share_penalty: 0.0001}
  MUTAG: {mask_rate: 0.9, adversarial_end: 0.5, adversarial_power: 0.8, share_penalty: 1}
  REDDIT-BINARY: {adversarial_end: 0.4}
