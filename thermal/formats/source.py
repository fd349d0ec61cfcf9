"""Bytes at any offset, for several threads at once.

Files are read and never mapped: a mapped file that shrinks, or whose card is pulled out, kills the
process.
"""

import io
import threading
from pathlib import Path

import numpy as np

from ..errors import RecordingError


class Source:
    def __init__(self, file: io.RawIOBase | io.BufferedIOBase, name: str) -> None:
        self.name = name
        self.size = file.seek(0, io.SEEK_END)
        self.bytes_read = 0
        self.readable = True
        self._file = file
        self._lock = threading.Lock()

    @classmethod
    def open(cls, path: Path) -> "Source":
        return cls(io.FileIO(path), path.name)

    def read(self, offset: int, length: int) -> bytes:
        """Read ``length`` bytes, or as many as the file had left when it was opened."""
        buffer = bytearray(max(0, min(length, self.size - offset)))
        if buffer:
            self.read_into(offset, buffer)
        return bytes(buffer)

    def read_into(self, offset: int, buffer: bytearray | np.ndarray) -> None:
        rest = memoryview(buffer).cast("B")  # type: ignore[arg-type]
        with self._lock:
            if self._file.closed:
                raise RecordingError(f"{self.name} has been closed. Open it again.")
            self.bytes_read += len(rest)
            try:
                self._file.seek(offset)
                while rest and (count := self._file.readinto(rest)):
                    rest = rest[count:]
            except OSError as error:
                raise self._vanished(error.strerror or "input error") from error
        if rest:
            raise self._vanished("it has become shorter")

    def close(self) -> None:
        with self._lock:
            self._file.close()

    def _vanished(self, cause: str) -> RecordingError:
        self.readable = False
        return RecordingError(
            f"{self.name} can no longer be read ({cause}). Put its card or drive back, or let "
            "the copy finish, and open it again."
        )
