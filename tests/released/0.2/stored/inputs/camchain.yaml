cam0:
  camera_model: pinhole
  intrinsics: [130.0, 130.0, 79.5, 59.5]
  distortion_model: radtan
  distortion_coeffs: [0.001, 0.0, 0.0, 0.0]
  resolution: [160, 120]
cam1:
  camera_model: pinhole
  intrinsics: [131.0, 131.0, 79.5, 59.5]
  distortion_model: radtan
  distortion_coeffs: [0.001, 0.0, 0.0, 0.0]
  resolution: [160, 120]
  T_cn_cnm1:
    - [1.0, 0.0, 0.0, -0.1]
    - [0.0, 1.0, 0.0, 0.0]
    - [0.0, 0.0, 1.0, 0.0]
    - [0.0, 0.0, 0.0, 1.0]
