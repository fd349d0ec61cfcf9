"""The one-page PDF report of an exam."""

import re
from os import PathLike
from pathlib import Path

from boltons.fileutils import atomic_save

from .exam import Exam
from .outputs import check_output
from .qt_start import start_without_screen

# Qt records the space's glyph as a tab, which would spoil text that is searched or copied.
_CHARACTER_MAP = re.compile(rb"beginbfrange[\s<>\[\]0-9A-Fa-f]*endbfrange")
_TARGETS = re.compile(rb"\[[^]]*\]")


def write_report(
    exam: Exam, path: str | PathLike[str], *, study_id: str | None = None, blinded: bool = False
) -> None:
    """Write one A4 page. It needs no screen, and may be called from a worker thread.

    Parameters
    ----------
    study_id
        The only identifier on the page. Without it there is a line to write one on.
    blinded
        Leave out the score, its spread and the rules.
    """
    path = Path(path)
    check_output(path)
    start_without_screen()
    from .report_layout import draw_report

    pdf = _CHARACTER_MAP.sub(_tabs_to_spaces, draw_report(exam, study_id, blinded))
    with atomic_save(str(path), overwrite_part=True) as file:
        file.write(pdf)


def _tabs_to_spaces(character_map: re.Match[bytes]) -> bytes:
    return _TARGETS.sub(lambda targets: targets[0].replace(b"<0009>", b"<0020>"), character_map[0])
