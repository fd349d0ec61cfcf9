"""Install wristscan into .venv beside this file, then run it or its tests.

python3 start.py demo      any wristscan command, with its arguments
python3 start.py test      the tests; further arguments go to pytest
"""

import hashlib
import importlib.util
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent
ENVIRONMENT = CHECKOUT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def run(*command: object) -> None:
    words = [str(word) for word in command]
    if subprocess.run(words, stdout=sys.stderr).returncode:
        sys.exit(f"Set-up stopped, because this failed: {' '.join(words)}")


def install_system_packages() -> None:
    """Install what Debian and Ubuntu lack. On other Linux, wristscan names a missing library."""
    if not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        return
    wanted = runpy.run_path(str(CHECKOUT / "app" / "qt_packages.py"))["WINDOW_PACKAGES"].split()
    if importlib.util.find_spec("ensurepip") is None:
        wanted.append(f"python3.{sys.version_info.minor}-venv")
    # A package that was renamed still provides its old name.
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Provides}\n"]
    lines = subprocess.run(query, capture_output=True, text=True).stdout.splitlines()
    present = {name for line in lines if line.startswith("installed") for name in _words(line)}
    missing = [package for package in wanted if package not in present]
    if not missing:
        return
    if os.geteuid() != 0 and not shutil.which("sudo"):
        sys.exit(f"Ask an administrator to run: apt-get install {' '.join(missing)}")
    print("Installing system packages:", *missing, file=sys.stderr)
    apt = ["sudo"] * (os.geteuid() != 0) + ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    run(*apt, "update", "-qq")
    run(*apt, "install", "-qq", "--yes", "--no-install-recommends", *missing)


def _words(line: str) -> "list[str]":
    return line.replace(",", " ").split()


def install_project(extras: str) -> None:
    """Install once for each version of pyproject.toml, so that later starts need no network."""
    version = hashlib.sha256((CHECKOUT / "pyproject.toml").read_bytes()).hexdigest()[:16]
    done = ENVIRONMENT / f"installed-{version}{extras}"
    if done.exists():
        return
    print(f"Installing wristscan into {ENVIRONMENT}. This takes a few minutes.", file=sys.stderr)
    run(sys.executable, "-m", "venv", ENVIRONMENT)
    run(PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--editable", f"{CHECKOUT}{extras}")
    done.touch()


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("wristscan needs Python 3.11 or later.")
    install_system_packages()
    if arguments[:1] == ["test"]:
        install_project("[test]")
        pytest = [PROGRAMS / "python", "-m", "pytest", "--numprocesses=auto", *arguments[1:]]
        return subprocess.run(pytest, cwd=CHECKOUT).returncode
    install_project("")
    return subprocess.run([PROGRAMS / "wristscan", *arguments]).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
