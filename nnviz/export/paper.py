"""PNG, SVG and PDF from anything that can paint."""

import base64
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import unescape

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter, QPicture
from PySide6.QtSvg import QSvgGenerator

from nnviz.assets import asset
from nnviz.spec.refusal import Refusal
from nnviz.views.plotting.layers import SMOOTH
from nnviz.views.theme import FONT

Paint = Callable[[QPainter], None]
A4 = (1000, 1414)  # in the units that such a page is laid out in
_FACES = (("Regular", 400, "normal"), ("SemiBold", 600, "normal"), ("Italic", 400, "italic"))
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def png(paint: Paint, size: tuple[int, int], scale: float) -> bytes:
    image = QImage(QSize(*size) * scale, QImage.Format.Format_RGB32)
    if image.isNull():
        raise Refusal("scale: there is not enough memory for a picture of that size.")
    with QPainter(image) as painter:
        painter.setRenderHints(SMOOTH)
        painter.scale(image.width() / size[0], image.height() / size[1])
        paint(painter)
    buffer = _buffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return content_of(buffer)


def svg(paint: Paint, size: tuple[int, int], title: str) -> bytes:
    buffer, generator = _buffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the other has no clipping
    generator.setOutputDevice(buffer)
    generator.setResolution(_dots_per_inch())
    generator.setSize(QSize(*size))
    generator.setViewBox(QRect(0, 0, *size))
    generator.setTitle(title)
    generator.setDescription("Drawn by nnviz")
    with QPainter(generator) as painter:
        paint(painter)
    text = _NOT_XML.sub("", content_of(buffer).decode())
    # Qt 6.12 opens a group at every change of state.
    text = re.sub(r"<g [^>]*>\s*</g>\s*", "", text)
    text = text.replace(f'font-family="{FONT}"', f'font-family="{FONT}, sans-serif"')
    return text.replace("<defs>", f"<defs>\n<style>{_fonts_for(text)}</style>", 1).encode()


class Pages:
    """A PDF whose pages are measured in the layout's pixels."""

    def __init__(self, size: tuple[int, int], title: str, paper: QPageSize | None = None) -> None:
        self._buffer = _buffer()
        self._writer = writer = QPdfWriter(self._buffer)
        writer.setTitle(title)
        writer.setCreator("nnviz")
        writer.setResolution(_dots_per_inch())
        points, exactly = QSizeF(*size) * 72 / _dots_per_inch(), QPageSize.SizeMatchPolicy.ExactMatch
        writer.setPageSize(paper or QPageSize(points, QPageSize.Unit.Point, "", exactly))
        writer.setPageMargins(QMarginsF())
        self._painter, self._size, self._count = QPainter(), size, 0

    @contextmanager
    def page(self) -> Iterator[QPainter]:
        painter, writer = self._painter, self._writer
        writer.newPage() if self._count else painter.begin(writer)
        self._count += 1
        painter.save()
        try:
            painter.setRenderHints(SMOOTH | QPainter.RenderHint.LosslessImageRendering)
            painter.scale(writer.width() / self._size[0], writer.height() / self._size[1])
            yield painter
        finally:
            painter.restore()

    def __enter__(self) -> Pages:
        return self

    def __exit__(self, *_: object) -> None:
        if self._painter.isActive():
            self._painter.end()

    def content(self) -> bytes:
        """Once the `with` block is over."""
        return content_of(self._buffer)


def content_of(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def _dots_per_inch() -> int:
    """Recorded strokes are stretched on a device with any other."""
    return QPicture().logicalDpiX()


def _fonts_for(text: str) -> str:
    """The letters that are used, so that text stays text and still looks right where the font is not installed."""
    from fontTools import subset
    from fontTools.ttLib import TTFont

    letters = unescape("".join(re.findall(r">([^<]*)</text>", text)))
    rules = ["text { font-feature-settings: 'tnum'; text-rendering: geometricPrecision; }"]
    for face, weight, style in _FACES:
        if f'font-weight="{weight}" font-style="{style}"' not in text:
            continue
        options = subset.Options(layout_features=["kern", "tnum"], hinting=False)
        with TTFont(asset("fonts", f"{FONT}-{face}.otf"), recalcBBoxes=False) as font, io.BytesIO() as file:
            cutter = subset.Subsetter(options)
            cutter.populate(text=letters)
            cutter.subset(font)
            font.save(file)
            source = f"url(data:font/otf;base64,{base64.b64encode(file.getvalue()).decode()})"
        rules.append(
            f"@font-face {{ font-family: {FONT}; font-weight: {weight}; font-style: {style}; src: {source}; }}"
        )
    return "\n".join(rules)
