"""NumPy's array files. Only plain numbers are read, so nothing is ever unpickled."""

import io
import tokenize
import warnings

from numpy.lib import format as npy_format

from ..errors import RecordingError
from .notes import closing_bytes, with_own_line
from .source import Source
from .stack import ArrayStack, Stack

_HEADER_BYTES = 16384


def open_npy(source: Source) -> Stack:
    head = io.BytesIO(source.read(0, _HEADER_BYTES))
    try:
        with warnings.catch_warnings(action="ignore"):  # of headers in Python 2's spelling
            old = npy_format.read_magic(head) == (1, 0)
            read = npy_format.read_array_header_1_0 if old else npy_format.read_array_header_2_0
            shape, column_major, dtype = read(head)
    except (ValueError, TypeError, SyntaxError, RecursionError, tokenize.TokenError) as error:
        raise RecordingError("Its NumPy header is damaged. Save the array again.") from error
    tail = closing_bytes(source, min(max(shape, default=0), 1 << 17))
    stack = ArrayStack("NumPy array", source, head.tell(), dtype, shape, column_major=column_major)
    stack.notes = with_own_line(stack.notes, tail)
    return stack
