"""A pyqtgraph plot that belongs in the window."""

import pyqtgraph as pg

from .theme import colours, follow_theme


def make_plot(x_label: str = "", y_label: str = "", *, grid: bool = True) -> pg.PlotWidget:
    """Make a still plot on a card's colour. Its axes follow the theme; its curves are yours."""
    plot = pg.PlotWidget(enableMenu=False)
    plot.setAntialiasing(True)
    plot.setMouseEnabled(False, False)
    plot.hideButtons()
    plot.showGrid(grid, grid, alpha=0.12)

    def repaint() -> None:
        plot.setBackground(colours().card)
        for name, text in (("bottom", x_label), ("left", y_label)):
            axis = plot.getAxis(name)
            axis.enableAutoSIPrefix(False)
            axis.setPen(colours().faint)
            axis.setTextPen(colours().muted)
            if text:
                axis.setLabel(text, color=colours().muted)

    follow_theme(plot, repaint)
    return plot
