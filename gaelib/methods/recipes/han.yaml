extends: shared/hgb
general: {heads: 8, width: 64, dropout: 0.6, lr: 0.005, weight_decay: 0.001, patience: 100}
DBLP:
  meta_paths: author-paper-author author-paper-term-paper-author author-paper-venue-paper-author
ACM:
  meta_paths: paper-author-paper paper-subject-paper paper-term-paper paper-paper-subject-paper
IMDB:
  meta_paths: movie-director-movie movie-actor-movie movie-keyword-movie
tuned: {neighbours: 32, epochs: 100, eval_every: 5, patience: 30}
