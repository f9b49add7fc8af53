general: {encoder: gat, heads: 8, width: 512, activation: prelu, dropout: 0.5, lr: 0.001,
          weight_decay: 0, epochs: 1500, precision: mixed}
paper:
  source: released
  link_prediction: {encoder: gcn, decoder_layers: 2}
  PubMed: {embedding: cat}
tuned:
  general: {source: ours, mask_rate: 0.5, lr: 0.0003, epochs: 120, eval_every: 40}
  link_prediction: {encoder: gcn, layers: 1, mask_rate: 0.7, lr: 0.001, epochs: 80}
  Photo, Computers, CS: {encoder: gcn, layers: 1, norm: batch, lr: 0.001, epochs: 60,
                         eval_every: 20}
# Our norms and node2vec's walks differ from the repository's (docs/methods.md).
original:
  general: {source: ours, heads: 4, hidden_width: 256, activation: elu, norm: batch, dropout: 0.6,
            attention_dropout: 0.6, normalize_features: true, clip: 0, decoder_layers: 2,
            lr_decay_every: 200, loss_weights: 4 1 1 1 4 1 2 2 -1, node2vec_epochs: 100}
  nodes/Cora, CiteSeer, Photo, Computers, CS, Physics: {source: described}
  nodes/Cora: {epochs: 300, pca_share: 0.3}
  nodes/CiteSeer: {hidden_width: 64, width: 128, decoder_width: 256, lr: 0.01, epochs: 200,
                   mask_rate: 0.8, edge_drop: 0, temperature: 0.2, pca_share: 1,
                   node2vec_epochs: 50, loss_weights: 4 1 1 0 8 1 2 2 -1}
  nodes/Photo: {hidden_width: 64, width: 256, decoder_width: 512, lr: 0.015, lr_decay_every: 0,
                epochs: 6000, eval_every: 500, mask_rate: 0.8, edge_drop: 0.3, pca_share: 0.8}
  nodes/Computers: {lr: 0.005, epochs: 1000, mask_rate: 0.4, edge_drop: 0.4, node2vec_epochs: 30}
  nodes/CS, Physics: {hidden_width: 512, mask_rate: 0.2, edge_drop: 0.2, temperature: 0.1,
                      pca_share: 1, node2vec_epochs: 200, loss_weights: 4 1 1 1 4 1 1 1 -1}
  nodes/CS: {heads: 16, lr: 0.0001, epochs: 400}
  nodes/Physics: {heads: 32, lr: 0.0005, epochs: 100}
  link_prediction/Cora, CiteSeer: {source: described, lr: 0.01, mask_rate: 0.4, edge_drop: 0.4,
                                   temperature: 0.1, eval_every: 10, patience: 200}
  link_prediction/Cora: {pca_share: 0.2}
  link_prediction/CiteSeer: {heads: 8, pca_share: 1}
