"""A backprop worksheet, and its answer sheet, which is the same pages with the boxes filled in."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPageSize, QPainter

from nnviz.export import paper
from nnviz.export.camera import Backdrop, camera_on, need_qt
from nnviz.export.exercises import Exercises, ExerciseSection
from nnviz.export.options import ExportOptions
from nnviz.export.replay import Replay
from nnviz.messages.backprop_formulas import Equation, Symbol, Term, as_operand, trimmed
from nnviz.spec.names import label
from nnviz.spec.refusal import Refusal
from nnviz.spec.scene import Layout, Selection
from nnviz.views.backprop.animation.strip import Strip
from nnviz.views.backprop.close_up.typeset import draw_symbol, glyphs
from nnviz.views.backprop.painting import plate, text_colour
from nnviz.views.theme import LIGHT

_LEFT, _RIGHT, _TOP = 64, 936, 60
_PICTURE = QRectF(_LEFT - 10, 160, _RIGHT - _LEFT + 20, 420)
_BOTTOM = paper.A4[1] - 70
_EM, _SIGN, _BOX, _GAP = 17, 19, 66, 26
_TITLE, _NUMBER, _HEADING = 20, 28, 46
_START = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class WorksheetCell(NamedTuple):
    """A symbol over its number."""

    title: str
    sign: str
    term: Term
    left: float
    width: float
    closing: str  # what follows the last term


class WorksheetLine(NamedTuple):
    heading: str
    cells: list[WorksheetCell]

    @property
    def parts(self) -> tuple[float, float, float]:
        """The height of what comes before the symbols, and theirs above and below the axis."""
        shapes = [glyphs(cell.term.symbol.tex) for cell in self.cells]
        before = _HEADING * bool(self.heading) + _TITLE * any(cell.title for cell in self.cells)
        return before, _EM * max(0.6, *(s.above for s in shapes)), _EM * max(0.6, *(s.below for s in shapes)) + 3

    @property
    def height(self) -> float:
        return sum(self.parts) + _NUMBER + 12


def worksheet(replay: Replay, job: ExportOptions) -> bytes:
    run, has_answers, decimals = replay.run_on_show, job.kind == "answers", replay.scene.backprop.decimals
    if not run.problem.description.has("dense layers"):
        raise Refusal("only a network has backpropagation to work by hand.")
    need_qt()
    exercises = Exercises(run, replay.scene)
    sections, title = exercises.sections(), "Backpropagation by hand" + (": answers" if has_answers else "")
    unknown = {equation.result.symbol for section in sections for equation in section.equations}
    pages_of_lines = list(_paginated([line for section in sections for line in _lines(section, decimals)]))
    with paper.Pages(paper.A4, title, QPageSize(QPageSize.PageSizeId.A4)) as pages:
        for number, lines_of_a_page in enumerate(pages_of_lines, start=1):
            replay.tell("Typesetting", (number - 1) / len(pages_of_lines))
            with pages.page() as painter:
                if number == 1:
                    _head(painter, replay, exercises, title, has_answers)
                for top, line in lines_of_a_page:
                    _paint_line(painter, top, line, unknown, has_answers, decimals)
                foot = QRectF(_LEFT, _BOTTOM + 14, _RIGHT - _LEFT, 20)
                _write(painter, foot, f"{title}  ·  page {number} of {len(pages_of_lines)}", 0.9, LIGHT.muted)
    return pages.content()


def _head(painter: QPainter, replay: Replay, exercises: Exercises, title: str, has_answers: bool) -> None:
    trace, scene, width = exercises.trace, replay.scene, _RIGHT - _LEFT
    description = trace.sample.description
    _write(painter, QRectF(_LEFT, _TOP - 8, width, 40), title, 2.1, LIGHT.ink, _START, bold=True)
    if not has_answers:
        _write(painter, QRectF(_RIGHT - 270, _TOP, 270, 30), "Name  " + "_" * 32, 1.1, LIGHT.muted, _START)
    about = (
        f"A {description.shape} network with {label(description.loss).lower()} loss, and one sample, "
        f"in step {trace.sample.step + 1:,} of training.",
        "The numbers are the computer’s, so rounding by hand may change the last digit."
        if has_answers
        else f"Fill in every box, to {scene.backprop.decimals} decimals. A pale box repeats an earlier answer.",
    )
    for row, text in enumerate(about):
        _write(painter, QRectF(_LEFT, _TOP + 40 + 24 * row, width, 24), text, 1.15, LIGHT.muted, _START)
    last_back = max(place for place, stage in enumerate(trace.stages) if stage.kind == "weights")
    options = scene.backprop.but(stage=last_back if has_answers else 0)
    shown = scene.having(layout=Layout(rows=(("backprop",),)), backprop=options, selection=Selection())
    size = round(_PICTURE.width() * 1.25), round(_PICTURE.height() * 1.25)
    with camera_on(Backdrop(LIGHT.for_figure(), is_bare=True), size, replay, shown) as camera:
        view = camera.sheet.stage.views["backprop"]
        for part in (view.heading, *view.findChildren(Strip)):
            part.hide()
        camera.settle()
        painter.save()
        painter.translate(_PICTURE.topLeft())
        painter.scale(0.8, 0.8)
        camera.paint(painter)
        painter.restore()


def _lines(section: ExerciseSection, decimals: int) -> Iterator[WorksheetLine]:
    for place, group in enumerate(section.groups):
        yield from _wrapped("" if place else section.heading, group, decimals)


def _wrapped(heading: str, equations: list[Equation], decimals: int) -> Iterator[WorksheetLine]:
    line, left = WorksheetLine(heading, []), float(_LEFT)
    for equation in equations:
        cells = _cells(equation, decimals)
        title_width = QFontMetricsF(LIGHT.font(0.95)).horizontalAdvance(equation.title)
        if line.cells and left + max(cells[-1].left + cells[-1].width, title_width) > _RIGHT:
            yield line
            line, left = WorksheetLine("", []), _LEFT
        title_end = left + title_width
        for cell in cells:
            if left + cell.left + cell.width > _RIGHT:
                yield line
                line, left = WorksheetLine("", []), _LEFT + _BOX + _SIGN - cell.left
            line.cells.append(cell._replace(left=left + cell.left))
        left = max(title_end, left + cells[-1].left + cells[-1].width + _room(equation.closing)) + _GAP
    if line.cells:
        yield line


def _cells(equation: Equation, decimals: int) -> list[WorksheetCell]:
    cells, left = list[WorksheetCell](), 0.0
    for sign, term in equation.signed_terms():
        left += _room(sign)
        width = max(_BOX + 9 * (decimals - 4), glyphs(term.symbol.tex).width * _EM)
        cells.append(WorksheetCell("" if cells else equation.title, sign, term, left, width, ""))
        left += width
    return [*cells[:-1], cells[-1]._replace(closing=equation.closing)]


def _room(sign: str) -> float:
    return QFontMetricsF(LIGHT.font(1.15)).horizontalAdvance(sign) + 10 if sign else 0


def _paginated(lines: list[WorksheetLine]) -> Iterator[list[tuple[float, WorksheetLine]]]:
    lines_of_a_page, top = list[tuple[float, WorksheetLine]](), _PICTURE.bottom()
    for line in lines:
        if top + line.height > _BOTTOM:
            yield lines_of_a_page
            lines_of_a_page, top = [], _TOP
        lines_of_a_page.append((top, line))
        top += line.height
    yield lines_of_a_page


def _paint_line(
    painter: QPainter, top: float, line: WorksheetLine, unknown: set[Symbol], is_filled: bool, decimals: int
) -> None:
    before, above, below = line.parts
    _write(painter, QRectF(_LEFT, top + 6, _RIGHT - _LEFT, 34), line.heading, 1.5, LIGHT.ink, _START, bold=True)
    axis = top + before + above
    for title, sign, term, left, width, closing in line.cells:
        colour, box = text_colour(LIGHT, term.role), QRectF(left, axis + below, width, _NUMBER)
        _write(painter, QRectF(left, top + before - _TITLE, _RIGHT - left, _TITLE), title, 0.95, LIGHT.muted, _START)
        draw_symbol(painter, LIGHT.for_figure(), term.symbol.tex, box.center().x(), axis, _EM, colour)
        room = _room(sign)
        for middle in (axis, box.center().y()):
            _write(painter, QRectF(left - room, middle - 12, room, 24), sign, 1.15, LIGHT.muted)
            _write(painter, QRectF(left + width, middle - 12, _room(closing), 24), closing, 1.15, LIGHT.muted)
        is_asked = term.symbol in unknown
        if is_asked:
            plate(painter, box, 5, None, LIGHT.faint if sign else LIGHT.ink, 1)
        if is_filled or not is_asked:
            text = trimmed(term.value, decimals)
            _write(painter, box, text if is_asked else as_operand(sign, text), 1.1, colour, bold=is_asked and not sign)


def _write(
    painter: QPainter,
    box: QRectF,
    text: str,
    size: float,
    colour: QColor | str,
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignCenter,
    bold: bool = False,
) -> None:
    painter.setFont(LIGHT.font(size, bold))
    painter.setPen(QColor(colour))
    painter.drawText(box, align | Qt.TextFlag.TextDontClip, text)
