paper:
  source: released
  general: {mask: edge, symmetric_views: false, decoder: cross, decoder_layers: 3,
            decoder_width: 128, decoder_dropout: 0, width: 256, dropout: 0.5, lr: 0.001,
            weight_decay: 0, epochs: 500, probe_decay: 0}
  link_prediction: {width: 128, activation: relu, dropout: 0, decoder_width: 256}
tuned:
  source: ours
  general: {mask: edge, symmetric_views: false, decoder: cross, width: 128, dropout: 0.8,
            embedding: cat, epochs: 150}
  link_prediction: {decoder_width: 64}
