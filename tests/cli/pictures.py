"""Picture files as OpenCV reads and writes them, with blue first."""

import cv2


def read(path):
    return cv2.imread(str(path), cv2.IMREAD_UNCHANGED)


def write(path, pixels):
    assert cv2.imwrite(str(path), pixels)
    return path
