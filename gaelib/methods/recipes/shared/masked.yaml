# GraphMAE and its successors.
extends: shared/features
general: {width: 1024, precision: mixed}
link_prediction: {layers: 1}
paper:
  PubMed: {embedding: cat}
  graph_classification: {width: 512}
tuned:
  general: {width: 512, dropout: 0.5, mask_rate: 0.5, lr: 0.001, embedding: cat, epochs: 200}
  link_prediction: {dropout: 0.2, mask_rate: 0.7}
  graph_classification: {precision: float32}
  REDDIT-BINARY: {encoder: gcn}
  # A normed GCN is all that so short a schedule trains on the larger graphs.
  Photo, Computers: {encoder: gcn, layers: 1, norm: batch, dropout: 0.2, lr: 0.002, epochs: 120,
                     eval_every: 40}
  clustering/Photo, Computers: {layers: 2, width: 256, embedding: last}
# GraphMAE's repository, whose script the two successors took over.
original:
  general: {source: ours, lr: 0.001, cosine_lr: true, clip: 0, mask_rate: 0.5, probe_decay: 0.0001}
  nodes: {attention_dropout: 0.1, init_gain: 1.414, normalize_features: true}
  nodes/Cora, CiteSeer, PubMed: {source: released}
  nodes/CiteSeer: {gamma: 1, probe_decay: 0.01}
  nodes/ogbn-arxiv: {normalize_features: false, scale_features: true, norm: layer}
