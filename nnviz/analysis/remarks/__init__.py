"""Explains a run that would otherwise look like a bug: nothing moves, or nothing is learnt."""

import time
from weakref import WeakKeyDictionary

from nnviz.analysis.remarks import learning, setting
from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.messages.remarks import Remark, Remarks, RemarksRequest
from nnviz.training.problem import Problem

# During playback, remarks are updated no faster than they can be read.
_LASTING_SECONDS = 1.0
_latest: WeakKeyDictionary[Problem, tuple[float, Remarks]] = WeakKeyDictionary()


def remarks(request: RemarksRequest, snapshot: RunSnapshot) -> Answers[Remarks]:
    problem = snapshot.problem
    if snapshot.is_resting or problem not in _latest or time.monotonic() > _latest[problem][0]:
        found = (
            *_departure(snapshot),
            *setting.of_the_data(problem),
            *learning.of_the_network(snapshot),
            *setting.of_the_method(problem),
        )
        _latest[problem] = time.monotonic() + _LASTING_SECONDS, Remarks(found)
    yield _latest[problem][1]


def _departure(snapshot: RunSnapshot) -> list[Remark]:
    note = snapshot.run.history.departure_note
    return [Remark("departure", note)] if note else []
