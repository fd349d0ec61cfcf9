"""The options that say how to read a recording, shared by every command that reads one."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

_OPTIONS = (
    click.option(
        "--emissivity",
        metavar="NUMBER|file",
        callback=lambda _context, _option, text: _emissivity(text),
        help="Of the surface, or 'file' for the camera's setting.  [default: 0.97, for skin]",
    ),
    click.option(
        "--distance",
        "distance_m",
        type=float,
        metavar="METRES",
        help="From the camera.  [default: the file's]",
    ),
    click.option(
        "--reflected",
        "reflected_c",
        type=float,
        metavar="CELSIUS",
        help="Reflected temperature.  [default: the file's]",
    ),
    click.option(
        "--air",
        "air_c",
        type=float,
        metavar="CELSIUS",
        help="Air temperature.  [default: the file's]",
    ),
    click.option(
        "--humidity",
        "humidity_percent",
        type=float,
        metavar="PERCENT",
        help="Relative humidity.  [default: the file's]",
    ),
    click.option(
        "--unit",
        metavar="UNIT",
        help="Of an export that does not state it: celsius, fahrenheit, kelvin, or the kelvin in "
        "one count (0.01K, 0.04K, 0.1K, 0.4K).",
    ),
)


def read_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options to a command, which gets them as one argument, ``settings: ReadSettings``."""

    @wraps(command)
    def with_settings(*args: Any, **options: Any) -> Any:
        from ...thermal.formats import check_settings
        from ...thermal.recording import ReadSettings

        fields = ("distance_m", "reflected_c", "air_c", "humidity_percent", "unit")
        chosen = {name: options.pop(name, None) for name in fields}
        if (emissivity := options.pop("emissivity", None)) is not None:
            chosen["emissivity"] = None if emissivity == "file" else emissivity
        return command(*args, settings=check_settings(ReadSettings(**chosen)), **options)

    for option in reversed(_OPTIONS):
        with_settings = option(with_settings)
    return with_settings


def _emissivity(text: str | None) -> float | str | None:
    if text is None or text.lower() == "file":
        return text and "file"
    try:
        return float(text)
    except ValueError:
        raise click.BadParameter(
            f"{text!r} is neither a number, such as 0.97, nor 'file'."
        ) from None
