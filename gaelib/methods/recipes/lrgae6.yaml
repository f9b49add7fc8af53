paper:
  source: released
  general: {views: AA, right_layer: -2, width: 128, dropout: 0.8, embedding: cat, epochs: 500}
  link_prediction: {eval_every: 10}
  link_prediction/PubMed: {dropout: 0.2}
tuned:
  source: ours
  general: {views: AA, right_layer: -2, width: 128, dropout: 0.8, embedding: cat, epochs: 150}
  link_prediction: {width: 256, norm: batch, decoder_width: 64, epochs: 100}
