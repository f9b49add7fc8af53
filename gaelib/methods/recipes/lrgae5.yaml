extends: shared/cases
link_prediction: {layers: 1}
tuned:
  # The winner of lrgae7's search on Cora has one view, which makes it this case.
  nodes/Cora: {width: 256, eval_every: 25}
