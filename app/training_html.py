"""A report as one HTML file, with no script and nothing to fetch."""

import base64
import datetime
import io
from html import escape
from pathlib import Path

from boltons.fileutils import atomic_save

from ..models.evaluation.plots import Palette
from ..models.wording import one_line
from ..thermal.progress import Steps
from .training_blocks import Block, Chart, Grid, Report, Text, Tiles
from .training_drawing import drawing
from .version import VERSION

_CHART_INCHES = (4.8, 3.6)
_STYLE = """
body { font: 15px/1.5 Inter, system-ui, "Segoe UI", sans-serif; color: #18212e; background: #fff;
  max-width: 980px; margin: 0 auto; padding: 28px 20px; overflow-wrap: anywhere; }
h1 { font-size: 28px; margin: 0; }
h2 { font-size: 21px; margin: 36px 0 14px; padding-bottom: 4px; border-bottom: 1px solid #d3d9e2;
  break-after: avoid; }
h3, caption { font-size: 15px; font-weight: 600; margin: 0 0 6px; text-align: left; }
nav a { color: #1f5fbf; margin-right: 16px; text-decoration: none; }
.caption, figcaption, footer, small { color: #556274; font-size: 13px; }
.info, .warning, .danger { padding: 8px 12px; border-radius: 6px; margin: 8px 0; }
.info { background: #e1ecfc; }
.warning { background: #fdf2d5; color: #7d5200; }
.danger { background: #fce8e6; color: #b3261e; font-weight: 600; }
.tiles { display: flex; flex-wrap: wrap; gap: 10px; margin: 16px 0; }
.tiles div { flex: 1 1 120px; border: 1px solid #d3d9e2; border-radius: 8px; padding: 10px 14px; }
.tiles b { display: block; font-size: 26px; line-height: 1.25; }
figure { display: inline-block; vertical-align: top; width: 470px; max-width: 100%;
  margin: 10px 14px 14px 0; break-inside: avoid; }
figure img { width: 100%; }
table { border-collapse: collapse; width: 100%; margin: 20px 0 6px; font-size: 14px;
  font-variant-numeric: tabular-nums; overflow-wrap: normal; break-inside: avoid; }
th, td { padding: 5px 10px; text-align: right; border-bottom: 1px solid #e6eaf0; }
th { background: #f4f6f9; color: #556274; }
.text { text-align: left; }
footer { margin-top: 40px; }
@media print { nav { display: none; } figure { width: 47%; } body { padding: 0; } }
"""


def write_report(report: Report, path: Path) -> Steps[None]:
    parts = []
    for place, section in enumerate(report.sections):
        yield place / len(report.sections)
        parts.append(f'<h2 id="part-{place}">{_text(section.title)}</h2>')
        parts += map(_block, section.build())
    links = "".join(
        f'<a href="#part-{place}">{_text(section.title)}</a> '
        for place, section in enumerate(report.sections)
    )
    page = [
        '<!doctype html><html lang="en-GB"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">",
        f"<title>{_text(report.title)}</title><style>{_STYLE}</style></head><body>",
        f"<h1>{_text(report.title)}</h1><p>{_text(report.subtitle)}</p><nav>{links}</nav>",
        *parts,
        f"<footer>wristscan {VERSION}, {datetime.date.today():%d %B %Y}. "
        "For research use only.</footer></body></html>\n",
    ]
    yield 1.0
    with atomic_save(str(path), overwrite_part=True) as file:
        file.write("\n".join(page).encode())


def _text(words: str) -> str:
    return escape(one_line(words))


def _block(block: Block) -> str:
    if isinstance(block, Text):
        return f'<p class="{block.role}">{_text(block.words)}</p>'
    if isinstance(block, Tiles):
        tiles = "".join(
            f"<div><small>{_text(tile.name)}</small><b>{_text(tile.value)}</b>"
            f"<small>{_text(tile.detail)}</small></div>"
            for tile in block.tiles
        )
        return f'<div class="tiles">{tiles}</div>'
    if isinstance(block, Grid):
        return _table(block)
    return f"<div>{''.join(map(_figure, block.charts))}</div>"


def _table(grid: Grid) -> str:
    def line(tag: str, cells: list[str]) -> str:
        kinds = ["text" if place < grid.text_columns else "figure" for place in range(len(cells))]
        return "".join(
            f'<{tag} class="{kind}">{_text(cell)}</{tag}>'
            for kind, cell in zip(kinds, cells, strict=True)
        )

    body = "".join(f"<tr>{line('td', list(row))}</tr>" for row in grid.rows)
    note = f'<p class="caption">{_text(grid.note)}</p>' if grid.note else ""
    return (
        f"<table><caption>{_text(grid.title)}</caption>"
        f"<thead><tr>{line('th', list(grid.header))}</tr></thead>"
        f"<tbody>{body}</tbody></table>{note}"
    )


def _figure(chart: Chart) -> str:
    from matplotlib.figure import Figure

    picture, palette = io.BytesIO(), Palette()
    with drawing(palette):
        figure = Figure(_CHART_INCHES, layout="constrained")
        chart.draw(figure, palette)
        figure.savefig(picture, format="svg", metadata={"Date": None, "Creator": None})
    # As an image, each drawing keeps its element IDs to itself.
    source = f"data:image/svg+xml;base64,{base64.b64encode(picture.getvalue()).decode()}"
    title = _text(chart.title)
    return (
        f'<figure><h3>{title}</h3><img alt="{title}" src="{source}">'
        f"<figcaption>{_text(chart.caption)}</figcaption></figure>"
    )
