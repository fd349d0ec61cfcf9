"""Make the pictures in this folder again, from simulated wrists: ``python docs/images/make.py``."""

import os
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from wristscan.app.qt_start import start_without_screen
from wristscan.thermal.progress import finish
from wristscan.thermal.simulation import Scene, example_scenario, write_recording

FOLDER = Path(__file__).parent
SIZE = (1366, 748)


def main(scratch: Path) -> None:
    application = start_without_screen()
    from PySide6.QtCore import QEventLoop

    from wristscan.app.gui.theme import theme
    from wristscan.app.gui.window import MainWindow

    window = MainWindow()
    page, session = window.exam_page, window.exam_page.session
    window.showNormal()
    window.resize(*SIZE)

    def film(name: str, **changes: object) -> Path:
        finish(write_recording(Scene(replace(example_scenario(), **changes)), scratch / name))
        return scratch / name

    def open_left_injury(*paths: Path) -> None:
        session.clear()
        page.commands.open_paths(paths)
        while page.commands.opener.busy or session.averager.busy:
            application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        session.choose_side("left")

    def photograph(name: str) -> None:
        for _ in range(5):  # nested layouts settle one level at a time
            application.processEvents()
        window.grab().save(str(scratch / "whole.png"))
        with Image.open(scratch / "whole.png") as whole:
            whole.convert("RGB").save(FOLDER / f"{name}.png", optimize=True)

    theme().set_mode("light")
    open_left_injury(film("simulated.seq"))
    session.confirm()
    photograph("window")
    theme().set_mode("dark")
    page.toggle_rules()
    photograph("rules")
    theme().set_mode("light")
    open_left_injury(film("hurt.seq", hands="left"), film("other.seq", hands="right"))
    photograph("two-files")
    window.stop_work()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.environ["WRISTSCAN_HOME"] = folder
        main(Path(folder))
