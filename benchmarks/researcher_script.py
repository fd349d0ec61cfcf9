"""What a researcher would write without wristscan: flirpy, OpenCV, and the mean of two boxes.

python researcher_script.py match|ecc FILE.seq X,Y X,Y
"""

import sys

import cv2
import numpy as np
from flirpy.io.seq import Seq

WIDTH, HEIGHT = 180, 220
SEARCH_PX = 30


def by_matching(frame, template, left, top):
    x, y = max(left - SEARCH_PX, 0), max(top - SEARCH_PX, 0)
    around = frame[y : top + HEIGHT + SEARCH_PX, x : left + WIDTH + SEARCH_PX]
    dx, dy = cv2.minMaxLoc(cv2.matchTemplate(around, template, cv2.TM_CCOEFF_NORMED))[3]
    return around[dy : dy + HEIGHT, dx : dx + WIDTH]


def by_ecc(frame, template, left, top):
    box = frame[top : top + HEIGHT, left : left + WIDTH]
    stop = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 50, 1e-5)
    warp = np.eye(2, 3, dtype=np.float32)
    _, warp = cv2.findTransformECC(template, box, warp, cv2.MOTION_EUCLIDEAN, stop)
    return cv2.warpAffine(box, warp, (WIDTH, HEIGHT), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def main():
    method, path, *centres = sys.argv[1:]
    align = {"match": by_matching, "ecc": by_ecc}[method]
    frames = [frame.get_radiometric_image().astype(np.float32) for frame in Seq(path)]
    rows, cols = frames[0].shape
    for centre in centres:
        x, y = (round(float(value)) for value in centre.split(","))
        left = min(max(x - WIDTH // 2, 0), cols - WIDTH)
        top = min(max(y - HEIGHT // 2, 0), rows - HEIGHT)
        template = frames[0][top : top + HEIGHT, left : left + WIDTH]
        print(np.mean([align(frame, template, left, top) for frame in frames], axis=0).mean())


if __name__ == "__main__":
    main()
