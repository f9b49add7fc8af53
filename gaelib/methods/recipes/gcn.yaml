extends: shared/supervised
activation: relu
paper:
  Photo, Computers, CS, Physics: {width: 128}
