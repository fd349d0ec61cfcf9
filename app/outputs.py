"""The check that every file passes before the program writes it."""

from pathlib import Path

from .cases.settings import store_path
from .errors import InputError


def check_output(path: Path, *inputs: Path | None) -> None:
    """Refuse to write where it would fail late, or destroy an input, a recording or the store."""
    from ..thermal.formats import is_camera_file

    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file to write.")
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist. Create it or choose another.")
    if path.resolve() == store_path().resolve():
        raise InputError(f"{path} is the case store. Choose another name to write to.")
    for source in inputs:
        if source is None or not source.exists():
            continue
        if source.is_dir() and path.parent.samefile(source):
            raise InputError(f"The folder {source} is a recording. Write {path.name} elsewhere.")
        if path.exists() and path.samefile(source):
            raise InputError(f"{path} is one of the inputs. Choose another name to write to.")
    if path.is_file() and is_camera_file(path):
        raise InputError(f"{path} is a recording, and is never written over. Choose another name.")
