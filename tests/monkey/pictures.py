"""Notices stale pictures. Paused, each view must look like one built just now, on a run trained afresh."""

import time
from collections import Counter
from contextlib import contextmanager
from functools import reduce

import numpy as np
import shiboken6
from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from nnviz.app.session import Session
from nnviz.messages.commands import LimitCurves, Pause
from nnviz.messages.landscape import Slice
from nnviz.stage.stage import Stage
from nnviz.views.intents import Show
from nnviz.views.plotting.curves import CurvePlot
from nnviz.views.stylesheet import apply_theme
from tests.monkey.hands import wait
from tests.monkey.twins import bring_to_rest, take_after

_SETTLING_SECONDS = 4  # a landscape of MNIST takes longer, and is left uninspected
_QUIET_TURNS = 3
# A curve drawn piece by piece is antialiased otherwise than one drawn whole, so a shift of one pixel does not count.
_LEVELS, _PIXELS = 48, 12
_ON_CURVES = 0.1  # where the pieces of two curves overlap, either may be on top


def live_stage(window):
    slide = window.lessons.page.slide
    return next((stage for stage in (slide and slide.stage, window.studio.stage) if stage and stage.isVisible()), None)


def inspect(window, hands, oracle):
    """Gives a tally of what could be checked."""
    session = window.session
    if focus := QApplication.focusWidget():
        focus.clearFocus()
    if presenter := window.lessons.presenter:
        presenter.audience.veil.draw(False, False)
    hands.hover(presenter.audience if presenter else window, QPoint(1, 1))
    wait(20)
    while window._settling.isActive() or window.lessons.page._settling.isActive():  # resized, it is then built anew
        wait(20)
    for widget in stage.findChildren(QWidget) if (stage := live_stage(window)) else ():
        QApplication.sendEvent(widget, QEvent(QEvent.Type.Leave))  # QTest does not, between two windows
    if session.message and not session.message.is_alarm:
        session.say(None)  # or it would fade in the middle
    if session.scene.backprop.playing:
        session.intend(Show("backprop", session.scene.backprop.but(playing=False)))
    session.intend(Pause())
    if not settle(session, oracle, lambda: live_stage(window)):
        return {"inspections given up, as analyses were still at work": 1}
    tally = Counter(inspections=1)
    if session.frame.experiment != session.scene.experiment:
        oracle.complain(
            "stale", "the run is not the Scene's", f"{session.frame.experiment}\n{session.scene.experiment}"
        )
    if len(session.frame.statuses) != 1 + len(session.scene.comparisons.rivals) + len(session.scene.comparisons.ghosts):
        oracle.complain("stale", "the runs on show are not the Scene's", str(list(session.frame.statuses)))
    if stage := live_stage(window):
        for view in stage.shown:
            _check_results(view, session.frame, oracle)
            _compare(view, _on_screen(view), view.grab().toImage(), "has not repainted", oracle)
        tally["views checked for their results, and against the screen"] = len(stage.shown)
        with _twin_of(stage, session, oracle) as twin:
            if twin and [view.name for view in twin.shown] != [view.name for view in stage.shown]:
                oracle.complain("stale", "the views on show are not the Scene's")
            # A banner that has come or gone meanwhile has resized them.
            elif twin and [view.size() for view in twin.shown] == [view.size() for view in stage.shown]:
                for view, other in zip(stage.shown, twin.shown, strict=True):
                    _compare(
                        view, view.grab().toImage(), other.grab().toImage(), "differs from a new one", oracle, other
                    )
                tally["views checked against new ones"] = len(stage.shown)
    return tally


def settle(session, oracle, stage):
    """Whether it came to rest soon. A model thread that has work, and sends nothing, has hung."""
    began = heard = time.monotonic()
    frame, quiet = session.frame, 0
    while quiet < _QUIET_TURNS:
        oracle.beat()
        wait(12)
        is_still = bring_to_rest(stage()) if stage() else True
        quiet = (quiet + 1) * (session.engine.is_idle and is_still)
        if session.frame is not frame:
            frame, heard = session.frame, time.monotonic()
            if heard - began > _SETTLING_SECONDS:
                return False
        elif time.monotonic() - heard > oracle.patience:
            oracle.complain("hang", "the model thread" if is_still else "an animation")
            return False
    return True


def _check_results(view, frame, oracle):
    for feed in view.feeds:
        status = frame.statuses.get(feed.run)
        if feed.request and status and status.description.has(*feed.request.needs):
            what, latest = f"{view.name}: {type(feed.request).__name__}", frame.get(feed.request, feed.run)
            is_timeless = isinstance(latest, Slice) and status.description.has("surface")
            if latest is not None and feed.result is not latest:
                oracle.complain("stale", f"{what} holds an old result")
            elif (step := getattr(latest, "step", status.step)) != status.step and not is_timeless:
                oracle.complain("stale", f"{what} is of another step", f"{step}, not {status.step}")


@contextmanager
def _twin_of(stage, session, oracle):
    """The same Scene and step, in a session and on a stage that know no past. None if that takes long."""
    other, twin = Session(), Stage(stage._theme)
    try:
        twin.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        twin.testAttribute = lambda _: False  # or its hints would take it for an exported figure
        twin.intended.connect(other.intend)
        twin.resize(stage.size())
        if stage._with_buttons is not None:
            twin.show_buttons(stage._with_buttons)
        other.open(session.scene.experiment)
        other.send(LimitCurves(session.frame.curves_end))  # it then trains as far, and comes back
        other.take_up_slide(session.scene, session.frame.step)
        is_ready = settle(other, oracle, lambda: None) and not (other.message and not other.frame.divergence)
        if is_ready := is_ready and shiboken6.isValid(stage):
            twin.show_frame(other.frame, session.scene)
            other.frame_ready.connect(twin.show_frame)
            apply_theme(twin, stage._theme)
            for view, new in zip(stage.shown, twin.shown, strict=False):
                new.setFixedSize(view.size())
            twin.show()
            is_ready = settle(other, oracle, lambda: twin)
        if is_ready and shiboken6.isValid(stage):
            apply_theme(twin, stage._theme)
            for view, new in zip(stage.shown, twin.shown, strict=False):
                take_after(view, new, other.frame)
        yield twin if is_ready and settle(other, oracle, lambda: twin) and shiboken6.isValid(stage) else None
    finally:
        other.close()
        twin.deleteLater()
        other.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _on_screen(view):
    """Without asking it to paint."""
    top = view.window()
    whole = top.backingStore().paintDevice()
    return QImage(whole).copy(QRect(view.mapTo(top, QPoint()), view.size()))


def _compare(view, shown, wanted, complaint, oracle, twin=None):
    inside = view.rect().adjusted(8, 8, -8, -8) & view.visibleRegion().boundingRect()  # its corners show what is behind
    a, b = (_pixels(image.copy(inside)) for image in (shown, wanted))
    if (a == b).all():
        return
    strays = (_strays(a, b) | _strays(b, a)).astype(float)
    others = {plot.accessibleName(): _all_x(plot) for plot in twin.findChildren(CurvePlot)} if twin else {}
    for plot in filter(CurvePlot.isVisible, view.findChildren(CurvePlot)):
        # A history that has been thinned to save memory has the same ends, and fewer points between.
        ours, theirs = _all_x(plot), others.get(plot.accessibleName(), _all_x(plot))
        is_thinned = 2 * len(ours) <= len(theirs) + 4 and (ours[[0, -1]] == theirs[[0, -1]]).all()
        left, top, width, height = plot._area.translated(plot.mapTo(view, -inside.topLeft())).getRect()
        strays[max(0, top) : top + height, max(0, left) : left + width] *= 0 if is_thinned else _ON_CURVES
    if (count := int(strays.sum())) > _PIXELS:
        name = f"{len(list(oracle.folder.glob('*-shown.png')))}-{view.name}"
        for image, ending in ((shown, "shown"), (wanted, "wanted")):
            image.save(str(oracle.folder / f"{name}-{ending}.png"))
        oracle.note(name)
        oracle.complain("stale", f"{view.name} {complaint}", f"{count} pixels: see {name}-*.png")


def _all_x(plot):
    own = plot._own
    return np.concatenate([own.x[:1], own.whole.x, own.x[-1:]]) if own.whole else own.x


def _strays(image, other):
    """The pixels that are unlike all round the same place in the other."""
    padded, (height, width, _) = np.pad(other, ((1, 1), (1, 1), (0, 0)), "edge"), other.shape
    around = [padded[y : y + height, x : x + width] for y in range(3) for x in range(3)]
    return ((image > reduce(np.maximum, around) + _LEVELS) | (image < reduce(np.minimum, around) - _LEVELS)).any(axis=2)


def _pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4).astype(np.int16)
