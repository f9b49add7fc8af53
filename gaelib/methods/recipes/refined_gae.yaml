general: {source: ours, lr: 0.001, weight_decay: 0, clip: 0, epochs: 100, eval_every: 25}
# GraphPKU/Refined-GAE at 75fdcd4. Its features are DGL's, whose rows sum to 1.
paper:
  Cora, CiteSeer, PubMed: {source: released, normalize_features: true}
  Cora: {decoder_layers: 4, decoder_activation: silu, decoder_skip: true, lr: 0.005,
         weight_decay: 0.01, batch_edges: 2048}
  CiteSeer: {negatives_per_edge: 1}
  PubMed: {width: 512, layers: 2, dropout: 0.4, decoder_activation: gelu, hop_prior: falling}
original: {extends: paper}
tuned:
  general: {width: 256, dropout: 0.5, decoder_activation: silu, decoder_skip: true, lr: 0.005,
            weight_decay: 0.01, batch_edges: 2048, epochs: 30, eval_every: 10}
