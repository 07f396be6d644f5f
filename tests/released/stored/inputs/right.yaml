image_width: 160
image_height: 120
projection_matrix:
  rows: 3
  cols: 4
  data: [130, 0, 81.5, -13, 0, 130, 59.5, 0, 0, 0, 1, 0]
