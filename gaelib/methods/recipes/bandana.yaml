general: {source: ours, layers: 2, width: 256, dropout: 0.8, norm: batch, embedding: cat,
          epochs: 1000, eval_every: 50, patience: 300}
link_prediction: {embedding: last, eval_every: 10}
# Newiz430/Bandana at 6cd81cf. It trains for nodes on 85% of the edges, and we on all of them.
paper:
  nodes/Cora, CiteSeer, PubMed, Photo, Computers, CS, Physics, ogbn-arxiv: {source: described}
  nodes/Cora, CiteSeer, PubMed: {probe_normalize: true}
  nodes/Cora: {layers: 3, decoder_width: 256, decoder_dropout: 0, probe_decay: 0.005}
  nodes/CiteSeer: {layers: 5, decoder_width: 256, decoder_dropout: 0, temperature: 0.2, lr: 0.02,
                   probe_decay: 0.1}
  nodes/PubMed: {width: 64, dropout: 0.6, decoder_width: 32, decoder_dropout: 0.7,
                 temperature: 0.2, lr: 0.001}
  nodes/Photo: {temperature: 1, lr: 0.002, probe_decay: 0.0005}
  nodes/Computers: {layers: 3, dropout: 0.5, temperature: 0.4, lr: 0.001, weight_decay: 0,
                    probe_decay: 0.0005}
  nodes/CS: {width: 64, decoder_width: 32, temperature: 0.000001, probe_decay: 0.001}
  nodes/Physics: {decoder_width: 128, temperature: 0.4, lr: 0.002, probe_decay: 0.001}
  nodes/ogbn-arxiv: {layers: 4, dropout: 0.2, decoder_width: 256, decoder_dropout: 0,
                     temperature: 0.4, lr: 0.0005, epochs: 100, probe_decay: 0.0001}
  link_prediction/Cora, CiteSeer, PubMed, Photo, Computers, CS, Physics: {source: described}
  link_prediction/Cora: {width: 128, lr: 0.001, weight_decay: 0.0005}
  link_prediction/CiteSeer: {layers: 1, width: 128, decoder_dropout: 0.7, temperature: 0.4,
                             lr: 0.02, weight_decay: 0}
  link_prediction/PubMed: {temperature: 1, weight_decay: 0.0005}
  link_prediction/Photo: {layers: 3, decoder_width: 256, temperature: 1, lr: 0.002,
                          weight_decay: 0.0005}
  link_prediction/Computers: {layers: 3, dropout: 0.5, temperature: 0.6, lr: 0.001,
                              weight_decay: 0.0001}
  link_prediction/CS: {layers: 1, width: 64, lr: 0.001}
  link_prediction/Physics: {decoder_width: 32, temperature: 1, lr: 0.001, weight_decay: 0.001}
original: {extends: paper}
tuned:
  general: {epochs: 200, lr: 0.003, patience: 0}
