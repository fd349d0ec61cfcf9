"""Find frames that repeat the one before exactly, as when a camera's picture freezes."""

from collections.abc import Callable
from contextlib import suppress

from ..errors import DamagedFrameError
from .source import Source

_PROBE_BYTES = 256


def find_repeats(
    frames: int, probe: Callable[[int], bytes], content: Callable[[int], bytes]
) -> frozenset[int]:
    """Compare whole frames only where their probes agree, which sensor noise makes rare."""
    repeats: list[int] = []
    last_probe = last_content = None
    for index in range(frames):
        this_probe, this_content = probe(index), None
        if this_probe == last_probe:
            with suppress(DamagedFrameError):
                this_content = content(index)
                if this_content == (last_content or content(index - 1)):
                    repeats.append(index)
        last_probe, last_content = this_probe, this_content
    return frozenset(repeats)


def probe_span(source: Source, offset: int, length: int) -> bytes:
    middle = source.read(offset + length // 2, min(_PROBE_BYTES, length - length // 2))
    return length.to_bytes(8) + middle
