# The paper leaves out most settings, so this is our reading: the winners of searches on validation
# scores (reports/searches). Other data sets take Cora's.
general: {source: ours, width: 300, plain_last: true, input_dropout: 0.5, dropout: 0.4, alpha: 3,
          weight_decay: 0.005, clip: 0, precision: mixed}
link_prediction: {layers: 1, plain_last: false, input_dropout: 0.2, blocks: 5, alpha: 10,
                  weight_decay: 0.0005}
colagae[mlp]: {encoder: mlp}
colagae[gat]: {encoder: gat}
colagae[sage]: {encoder: sage}
colagae[grace]: {layers: 2, plain_last: false, normalize_features: false, anchor_sample: 512}
paper:
  general: {epochs: 500, eval_every: 5, patience: 50}
  node_classification/CiteSeer: {layers: 1, normalize_features: true}
  PubMed: {width: 128, scale_features: true}
  node_classification/PubMed: {dropout: 0.2, alpha: 10, weight_decay: 0.0005}
  Photo, Computers: {layers: 1, width: 128, input_dropout: 0.2, alpha: 10, weight_decay: 0.0005}
  link_prediction/CiteSeer: {alpha: 30}
  ogbn-arxiv, ogbn-mag: {input_dropout: 0, dropout: 0.2, weight_decay: 0.0005, minibatch: true,
                         epochs: 20, eval_every: 1, patience: 5}
  ogbn-mag: {epochs: 5}
tuned:
  general: {epochs: 50, eval_every: 10}
  link_prediction: {epochs: 15, eval_every: 5}
search:
  lr: [0.001, 0.01, 0.05, 0.1]
  weight_decay: [0.0005, 0.005]
  dropout: [0, 0.1, 0.2, 0.3, 0.4]
  blocks: [1, 2, 3, 4, 5]
  alpha: [0.3, 1, 3, 10, 30]
  layers: [1, 2]
  input_dropout: [0, 0.2, 0.5]
  activation: [prelu, elu, relu]
  plain_last: [false, true]
