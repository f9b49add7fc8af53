# The settings in GraphMAE's repository, which AUG-MAE's has too. Our GIN and its degree features
# differ from theirs, so the collections are only `described`.
original:
  nodes: {last_heads: 4}
  nodes/Cora: {width: 512, weight_decay: 0.0002, replace: 0.05}
  nodes/CiteSeer: {width: 512, heads: 2, last_heads: 2, epochs: 300, weight_decay: 0.00002,
                   replace: 0.1}
  nodes/PubMed: {epochs: 1000, weight_decay: 0.00001, mask_rate: 0.75}
  nodes/ogbn-arxiv: {source: described, layers: 3, epochs: 1000, weight_decay: 0,
                     probe_decay: 0.0005}
  graph_classification: {width: 512, norm: batch, dropout: 0.2, lr: 0.00015, cosine_lr: false,
                         gamma: 1, eval_every: 1000}
  IMDB-BINARY, IMDB-MULTI, PROTEINS, COLLAB, MUTAG, REDDIT-BINARY: {source: described}
  IMDB-BINARY: {epochs: 60}
  IMDB-MULTI: {layers: 3, epochs: 50}
  PROTEINS: {layers: 3, epochs: 100}
  COLLAB: {width: 256, epochs: 20, mask_rate: 0.75, activation: relu, cosine_lr: true}
  MUTAG, REDDIT-BINARY: {mask_rate: 0.75, gamma: 2, replace: 0.1}
  MUTAG: {layers: 5, width: 32, epochs: 20, lr: 0.0005, batch_size: 64}
  REDDIT-BINARY: {epochs: 100, pooling: sum, norm: layer, cosine_lr: true, batch_size: 8}
