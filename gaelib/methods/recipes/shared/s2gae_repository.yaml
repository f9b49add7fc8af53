# The final settings of S2GAE's repository, which is MGAE's too.
general: {mask: edge, symmetric_views: false, decoder: cross}
original:
  general: {source: ours, activation: relu, input_dropout: 0, decoder_width: 256,
            decoder_dropout: 0.5, weight_decay: 0}
  nodes: {mask_rate: 0.5, embedding: cat, edges_per_step: 1024, eval_every: 20}
  nodes/Cora, CiteSeer, PubMed: {source: released}
  nodes/ogbn-arxiv: {source: described, layers: 3, width: 256, decoder_width: 512, lr: 0.001,
                     edges_per_step: 65536}
  # An edge is hidden when either direction is, so 0.452 hides 70% of the undirected edges.
  link_prediction: {mask_rate: 0.452, mask_both_directions: true, eval_every: 5, patience: 50}
  link_prediction/Cora, CiteSeer, PubMed: {source: released}
