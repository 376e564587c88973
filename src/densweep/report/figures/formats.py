"""A figure as PNG and as SVG. Both take the size of a text from one store."""

import io
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from PIL import Image

POINTS_AN_INCH = 72
_WHITE = 0xFFFFFFFF


@lru_cache(4096)
def text_size(text: str, font: FontProperties) -> tuple[float, float, float]:
    """Width, height and descent, in points. Matplotlib would measure anew for each file."""
    return text_to_path.get_text_width_height_descent(text, font, False)


class Canvas(FigureCanvasAgg):
    def get_renderer(self) -> Any:
        return _with_stored_sizes(super().get_renderer(), self.figure.dpi)


def as_png(figure: Figure) -> bytes:
    figure.canvas.draw()
    file = io.BytesIO()
    _in_few_colors(figure.canvas).save(file, "png", dpi=(figure.dpi, figure.dpi), compress_level=3)
    return file.getvalue()


def as_svg(figure: Figure) -> bytes:
    file, dpi, (width, height) = io.StringIO(), figure.dpi, figure.get_size_inches()
    figure.dpi = POINTS_AN_INCH
    svg = RendererSVG(*figure.bbox.size, file, image_dpi=dpi, metadata={"Date": None})
    renderer: Any = MixedModeRenderer(
        figure, width, height, dpi, _with_stored_sizes(svg, figure.dpi)
    )
    figure.draw(renderer)
    renderer.finalize()
    figure.dpi = dpi
    return file.getvalue().encode()


def _with_stored_sizes(renderer: Any, dpi: float) -> Any:
    def measure(text: str, font: FontProperties, ismath: bool) -> list[float]:
        return [points * dpi / POINTS_AN_INCH for points in text_size(text, font.copy())]

    renderer.get_text_width_height_descent = measure
    return renderer


def _in_few_colors(canvas: Any) -> Image.Image:
    """A third of the bytes, which counts in a page that embeds every figure."""
    pixels = np.asarray(canvas.buffer_rgba()).view(np.uint32)[..., 0]
    is_inked = pixels != _WHITE  # most of a figure is paper, which needs no search for a colour
    ink = Image.fromarray(pixels[is_inked].view(np.uint8).reshape(1, -1, 4)).convert("RGB")
    few = ink.quantize(255, Image.Quantize.FASTOCTREE)
    numbers = np.zeros(pixels.shape, np.uint8)
    numbers[is_inked] = np.asarray(few)[0] + 1
    image = Image.fromarray(numbers)
    image.putpalette([255, 255, 255, *(few.getpalette() or [])])
    return image
