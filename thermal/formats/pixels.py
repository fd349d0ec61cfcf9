"""Decode a frame's counts from any of the three encodings."""

import numpy as np
from numpy.typing import NDArray

from ..errors import DamagedFrameError
from .fff import Encoding, Geometry
from .source import Source


def decode_counts(
    source: Source, offset: int, length: int, encoding: int, geometry: Geometry
) -> NDArray[np.uint16]:
    # A decoder refuses an array of the wrong shape, so a stream cannot claim more memory.
    counts = np.empty((geometry.height, geometry.width), np.uint16)
    if encoding == Encoding.PLAIN:
        source.read_into(offset, counts)
        swapped = geometry.order == ">"
    else:
        import imagecodecs

        stream = source.read(offset, length)
        decode = imagecodecs.png_decode if encoding == Encoding.PNG else imagecodecs.jpegls_decode
        try:
            decode(stream, out=counts)
        except (RuntimeError, ValueError) as error:
            raise DamagedFrameError("Its compressed pixels are damaged.") from error
        # FLIR's PNG holds the samples in the record's byte order, not in PNG's own.
        swapped = encoding == Encoding.PNG and geometry.order == "<"
    return counts.byteswap(inplace=True) if swapped else counts
