extends: shared/structure
general: {width: 256, dropout: 0.8, embedding: cat}
link_prediction: {layers: 1, norm: batch}
graph_classification: {mask_rate: 0.5}
hetero_classification: {alpha: 0}
NCI1: {encoder: gin}
paper:
  clustering: {width: 128, alpha: 0}
  link_prediction: {width: 128, decoder_width: 128, alpha: 0.003}
  link_prediction/PubMed: {dropout: 0.2}
  graph_classification: {alpha: 0}
  REDDIT-BINARY: {encoder: gin}
  IMDB: {dropout: 0}
tuned:
  # At the released lr of 0.01, the decoder's ReLUs can all die on dense features such as Photo's.
  general: {width: 256, lr: 0.003}
  link_prediction: {dropout: 0.5, lr: 0.005, epochs: 50}
  # The winner of a search on validation scores (reports/searches).
  link_prediction/CiteSeer: {mask: edge, decoder_width: 256, dropout: 0.8, alpha: 0.003, lr: 0.003,
                             weight_decay: 0, epochs: 400, eval_every: 25}
# The repository at 99f3071, whose figures the colaGAE paper quotes. Its walks amount to 4N edges
# drawn with replacement (3N on ogbn-arxiv), which hides a share of 1 − exp(−4N/E).
original:
  general: {source: ours, hidden_width: 128, width: 64, norm: batch, dropout: 0.7, mask: edge,
            degree_target: count, alpha: 0, epochs: 300, eval_every: 30, probe_decay: 0.001}
  Cora: {source: released, mask_rate: 0.64}
  CiteSeer: {source: released, mask_rate: 0.77}
  PubMed: {source: released, mask_rate: 0.59}
  nodes/Cora, CiteSeer, PubMed: {probe_normalize: true}
  nodes/Cora: {layers: 3, lr: 0.02, alpha: 0.001, probe_decay: 0.0001}
  nodes/CiteSeer: {alpha: 0.008, decoder_dropout: 0.3, probe_decay: 1}
  nodes/PubMed: {width: 128, alpha: 0.001, decoder_dropout: 0.5, probe_decay: 0.0001}
  nodes/Photo: {source: released, mask_rate: 0.12, decoder_width: 64, probe_decay: 0.005}
  nodes/Computers: {source: released, mask_rate: 0.11, layers: 1, width: 128, alpha: 0.002,
                    epochs: 500, eval_every: 50, probe_decay: 0.00005}
  nodes/ogbn-arxiv: {source: described, mask_rate: 0.2, layers: 4, hidden_width: 512, width: 256,
                     dropout: 0.6, decoder_layers: 4, decoder_width: 128, decoder_dropout: 0.1,
                     alpha: 0.001, lr: 0.001, weight_decay: 0.0001, epochs: 500, eval_every: 50,
                     probe_decay: 0.000005}
  nodes/ogbn-mag: {source: described, mask_rate: 0.24, hidden_width: 256, width: 128,
                   decoder_width: 128, alpha: 0.003, epochs: 100, probe_decay: 0.00001}
  link_prediction: {dropout: 0.8, alpha: 0.002, decoder_layers: 4, eval_every: 10}
  link_prediction/Cora: {width: 256, decoder_width: 64, decoder_dropout: 0.1}
  link_prediction/CiteSeer: {width: 512, decoder_dropout: 0.3}
  link_prediction/PubMed: {layers: 2, hidden_width: 512, width: 256, dropout: 0.2,
                           decoder_layers: 2, decoder_width: 128, alpha: 0.003, lr: 0.02}
