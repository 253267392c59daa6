"""Matplotlib figures as inline SVG, which needs no script and prints sharply."""

import io
import re
import warnings
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Concatenate, ParamSpec
from urllib.parse import quote, unquote

import matplotlib.style
from markupsafe import Markup, escape
from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.figure import Figure

INK, GREY, RULE, BLUE, HIGH, LOW = "#1c2733", "#5d6b79", "#dfe4ea", "#3d6a99", "#c2410c", "#0f766e"
STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "casemix",
    "text.parse_math": False,
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#aab4be",
    "axes.labelcolor": GREY,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "legend.frameon": False,
}

P = ParamSpec("P")


def chart(
    width: float, height: float, right: float = 0.2
) -> Callable[[Callable[Concatenate[Axes, P], None]], Callable[P, Markup]]:
    """Turns a function that draws on axes into one that returns SVG. Sizes are in inches."""

    def decorate(draw: Callable[Concatenate[Axes, P], None]) -> Callable[P, Markup]:
        @wraps(draw)
        def as_svg(*arguments: P.args, **options: P.kwargs) -> Markup:
            text = io.StringIO()
            with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
                # The browser draws the text, in fonts of its own.
                warnings.filterwarnings("ignore", "Glyph .* missing")
                figure = Figure(figsize=(width, height))
                # Fixed margins, since an automatic layout would draw everything twice.
                figure.subplots_adjust(0.66 / width, 0.45 / height, 1 - right / width, 1 - 0.1 / height)
                draw(figure.add_subplot(), *arguments, **options)
                figure.savefig(text, format="svg", transparent=True)
            return _inline(text.getvalue())

        return as_svg

    return decorate


def add_tooltips(points: Collection, texts: Iterable[str]) -> None:
    """Matplotlib can give a point only a link, which _inline turns into a tooltip."""
    points.set_urls([quote(text) for text in texts])


def _inline(svg: str) -> Markup:
    box = re.search(r'viewBox="[^"]*"', svg)
    body = svg.partition("</metadata>")[2].replace("</a>", "</g>")
    body = re.sub(r'<a xlink:href="([^"]*)"[^>]*>', lambda link: f"<g><title>{escape(unquote(link[1]))}</title>", body)
    body = re.sub(r'<g id="[^"]*"', "<g", body)
    return Markup(f'<svg role="img" {box and box[0]}>{body}')
