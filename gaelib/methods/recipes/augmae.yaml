# The released schedule leaves [0, 1], so the schedule and the uniformity term follow AUG-MAE's own
# paper. adversarial_end and uniformity were chosen on Cora's validation accuracy.
paper:
  source: described
  general: &paper {encoder: gat, heads: 8, width: 1024, activation: prelu, dropout: 0.2,
                   lr: 0.0001, epochs: 1500, precision: mixed, replace: 0.57,
                   adversarial_end: 0.5, uniformity: 0.0005}
  link_prediction: {encoder: gcn, layers: 1}
  PubMed: {embedding: cat}
  graph_classification: {encoder: gin, width: 512,
                         weight_decay: 0, epochs: 200, eval_every: 5}
tuned:
  source: ours
  general: {<<: *paper, width: 512, dropout: 0.5, mask_rate: 0.5, lr: 0.001, embedding: cat,
            epochs: 200, adversarial_end: 1}
  link_prediction: {encoder: gcn, layers: 1, dropout: 0.2, mask_rate: 0.7, width: 256, epochs: 80}
  graph_classification: {encoder: gin, precision: float32, width: 128, dropout: 0, embedding: cat,
                         lr: 0.001, weight_decay: 0, scale_features: true, batch_size: 64,
                         epochs: 20, eval_every: 1000}
  REDDIT-BINARY: {encoder: gcn, epochs: 6, probe_standardize: true}
  NCI1: {probe_standardize: true}
  COLLAB: {epochs: 4, probe_standardize: true}
  # One normed GCN layer is all that so short a schedule trains on the larger graphs.
  Photo: &large {encoder: gcn, layers: 1, norm: batch, dropout: 0.2, lr: 0.002, epochs: 120,
                 eval_every: 40, probe_standardize: true, probe_decay: 0.005}
  Computers: *large
