extends: lrgae4
right_layer: -1
