"""Files that ship with the program: the embedded model, a font and the icon."""

from pathlib import Path

FOLDER = Path(__file__).parent
EMBEDDED_MODEL = FOLDER / "demonstration-model.json"
