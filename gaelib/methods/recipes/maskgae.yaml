paper:
  source: released
  general: {width: 256, dropout: 0.8, embedding: cat, alpha: 0.001, epochs: 500}
  clustering: {width: 128, alpha: 0}
  link_prediction: {layers: 1, width: 128, norm: batch, decoder_width: 128, alpha: 0.003}
  link_prediction/PubMed: {dropout: 0.2}
tuned:
  source: ours
  general: {width: 256, dropout: 0.8, embedding: cat, epochs: 150}
  link_prediction: {layers: 1, norm: batch, dropout: 0.5, lr: 0.005, epochs: 100}
