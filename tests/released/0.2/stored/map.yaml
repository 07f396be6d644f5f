image: "map.pgm"
mode: trinary
resolution: 0.1
origin: [-0.5, -2.4, 0.0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
frame: "the world whose up is z"
evidence: "map.evidence.npy"
floor_point: [0.0, 0.0, -0.0002508401870727761]
floor_up: [0.0, 0.0, 1.0]
camera_height: 0.6002508401870728
