"""The contracts between the folders, read from their source."""

import ast
import tomllib
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]
FOLDERS = ("thermal", "models", "app", "resources")
QT = {"PySide6", "pyqtgraph", "qtawesome"}


def imported_by(folder):
    """Name the libraries and sibling folders that a folder imports."""
    names = set()
    for path in (CHECKOUT / folder).rglob("*.py"):
        depth = len(path.relative_to(CHECKOUT).parts)
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.level in (0, depth):
                names |= {node.module} if node.module else {alias.name for alias in node.names}
    return {name.split(".")[0] for name in names}


@pytest.mark.parametrize(
    ("folder", "forbidden"), [("thermal", {"models", "app"}), ("models", {"thermal", "app"})]
)
def test_the_two_libraries_know_nothing_of_qt_or_each_other(folder, forbidden):
    assert not imported_by(folder) & (forbidden | QT)


def test_the_app_joins_them():
    assert {"thermal", "models", "PySide6"} <= imported_by("app")


@pytest.mark.parametrize("folder", FOLDERS)
def test_nothing_imports_pickle_or_a_web_client(folder):
    assert not imported_by(folder) & {"pickle", "shelve", "urllib", "http", "requests", "wristscan"}


def test_every_package_goes_into_the_wheel():
    listed = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["tool"]["setuptools"]
    sources = [path for folder in FOLDERS for path in (CHECKOUT / folder).rglob("*.py")]
    present = {".".join(("wristscan", *p.parent.relative_to(CHECKOUT).parts)) for p in sources}
    assert set(listed["packages"]) == present
