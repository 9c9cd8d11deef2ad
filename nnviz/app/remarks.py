"""A banner that explains why a run is not learning, for as long as that is true."""

from functools import partial

from PySide6.QtCore import Slot

from nnviz.app.banner import Banner
from nnviz.app.session import Message, Session
from nnviz.messages import commands
from nnviz.messages.frames import CURRENT, Frame
from nnviz.messages.remarks import Remark, RemarksRequest
from nnviz.views.intents import Set
from nnviz.views.theme import Theme

_REQUEST = RemarksRequest()


class RemarkBanner(Banner):
    """Shows the most serious remark. A dismissed one returns only if it stops applying and then applies again."""

    queries = ((CURRENT, _REQUEST),)

    def __init__(self, theme: Theme, session: Session) -> None:
        super().__init__(theme)
        self._session = session
        self._remarks: tuple[Remark, ...] = ()
        self._shown: Remark | None = None
        self._dismissed: set[str] = set()
        self.dismissed.connect(self._dismiss)

    def show_frame(self, frame: Frame | None) -> None:
        """None hides it, as on a slide, where a remark would give the answer away."""
        found = frame.get(_REQUEST) if frame and not frame.divergence else None
        self._remarks = found.all if found else ()
        if found:
            self._dismissed &= {remark.topic for remark in found.all}
        self._show()

    @Slot()
    def _dismiss(self) -> None:
        self._dismissed |= {self._shown.topic} if self._shown else set()
        self._show()

    def _show(self) -> None:
        remark = next((remark for remark in self._remarks if remark.topic not in self._dismissed), None)
        if remark != self._shown:
            self._shown = remark
            actions = ((remark.remedy, partial(self._apply, remark)),) if remark and remark.remedy else ()
            self.show_message(Message(remark.text, actions, is_alarm=False) if remark else None)
            self._fading.stop()

    def _apply(self, remark: Remark) -> None:
        self._session.intend(commands.Restart(remark.values) if remark.restarts else Set(dict(remark.values)))
