"""Explains a run whose picture would otherwise look like a fault: nothing moves, or nothing is learnt."""

import time
from weakref import WeakKeyDictionary

from nnviz.analysis.moment import Answers, Moment
from nnviz.analysis.remarks import learning, setting
from nnviz.messages.remarks import Remark, Remarks, RemarksRequest
from nnviz.training.problem import Problem

# While a run plays, its remarks are renewed no faster than they can be read.
_LASTING_SECONDS = 1.0
_latest: WeakKeyDictionary[Problem, tuple[float, Remarks]] = WeakKeyDictionary()


def remarks(request: RemarksRequest, moment: Moment) -> Answers[Remarks]:
    problem = moment.problem
    if moment.is_resting or problem not in _latest or time.monotonic() > _latest[problem][0]:
        found = (
            *_departure(moment),
            *setting.of_the_data(problem),
            *learning.of_the_network(moment),
            *setting.of_the_method(problem),
        )
        _latest[problem] = time.monotonic() + _LASTING_SECONDS, Remarks(found)
    yield _latest[problem][1]


def _departure(moment: Moment) -> list[Remark]:
    note = moment.run.history.departure_note
    return [Remark("departure", note)] if note else []
