extends: shared/cases
right_layer: -2
