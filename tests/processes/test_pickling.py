import gc
import pickle
from dataclasses import dataclass

import numpy as np
import pytest

from nnviz.messages.commands import Open
from nnviz.processes.pickling import Pickling
from nnviz.spec.experiment import Experiment


@dataclass(frozen=True, eq=False)
class Result:
    values: object


def test_a_value_is_sent_once_and_kept_until_the_senders_is_deleted():
    sender, receiver, result = Pickling(), Pickling(), Result(np.arange(10_000))
    first, second = sender.dumps([result]), sender.dumps({"again": result})
    assert len(second) < 200 < 80_000 < len(first)
    (copy,) = receiver.loads(first)
    assert receiver.loads(second)["again"] is copy
    assert np.array_equal(copy.values, result.values)
    del result
    gc.collect()
    receiver.loads(sender.dumps(None))
    assert not receiver._received


def test_a_message_that_cannot_be_pickled_spoils_no_later_one():
    sender, receiver, result = Pickling(), Pickling(), Result(1)
    with pytest.raises((AttributeError, pickle.PicklingError)):
        sender.dumps([result, lambda: None])
    assert receiver.loads(sender.dumps(result)).values == 1


def test_large_data_that_comes_back_is_not_held_twice():
    window, engine = Pickling(), Pickling()
    command = Open(Experiment.read({"data": {"source": "points", "x": list(range(5000)), "y": [0.5] * 5000}}))
    theirs = engine.loads(window.dumps(command))
    assert theirs == command
    echo = window.loads(engine.dumps(theirs.experiment))
    assert echo == command.experiment
    assert echo.data is command.experiment.data
    assert len(window.dumps(Open(echo))) < 2000
