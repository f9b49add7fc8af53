paper:
  source: described
  general: &paper {heads: 8, width: 64, dropout: 0.6, lr: 0.005, weight_decay: 0.001, clip: 0,
                   epochs: 200, eval_every: 1, patience: 100}
  DBLP: &dblp
    meta_paths: author-paper-author author-paper-term-paper-author author-paper-venue-paper-author
  ACM: &acm
    meta_paths: paper-author-paper paper-subject-paper paper-term-paper paper-paper-subject-paper
  IMDB: &imdb
    meta_paths: movie-director-movie movie-actor-movie movie-keyword-movie
tuned:
  source: ours
  general: {<<: *paper, neighbours: 32, epochs: 100, eval_every: 5, patience: 30}
  DBLP: *dblp
  ACM: *acm
  IMDB: *imdb
