# What a task or a data set needs, whatever the method. Every recipe starts from this.
hetero_classification: {encoder: sage}
# The papers use their data sets' features as they are.
named: {scale_features: false}
IMDB-BINARY, IMDB-MULTI: {pooling: mean}
MUTAG: {pooling: sum}
ACM: {missing_features: zeros}
tuned:
  # Its features are too small for the short schedules, which were searched on zeros and ones.
  PubMed: {scale_features: true}
  # After a short schedule the rows' lengths still follow these graphs' very uneven degrees.
  clustering/Photo, Computers: {normalize_embedding: true}
