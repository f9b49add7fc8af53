paper:
  source: released
  general: {views: AB, width: 128, dropout: 0.8, embedding: cat, epochs: 500}
  link_prediction: {layers: 1, eval_every: 10}
  link_prediction/PubMed: {dropout: 0.2}
tuned:
  source: ours
  general: {views: AB, width: 128, dropout: 0.8, embedding: cat, epochs: 150}
  link_prediction: {layers: 1, width: 256, norm: batch, decoder_width: 64, epochs: 100}
