"""The order in which the records are shown."""

import numpy as np
from numpy.typing import NDArray

from marki.chance import Stream, generator
from marki.scenario.problem import Problem


def epoch_order(problem: Problem, epoch: int) -> NDArray[np.intp]:
    """The records of one epoch, in the order shown. Records and epochs count from 0.

    In the order of mistakes, these are shown only while no record is wrong.
    """
    training, records = problem.training, len(problem.records)
    match training.order:
        case "table" | "mistakes":
            return np.arange(records)
        case "reverse":
            return np.arange(records - 1, -1, -1)
        case "shuffle":
            return generator(training.seed, Stream.ORDER, epoch).permutation(records)
    return np.searchsorted(problem.record_numbers, training.order)


def search_order(problem: Problem, steps_done: int) -> NDArray[np.intp]:
    """The order in which to look for a wrong record, so that each is as likely to be found."""
    rng = generator(problem.training.seed, Stream.MISTAKES, steps_done)
    return rng.permutation(len(problem.records))


def coming_records(problem: Problem, epoch: int, place: int, steps: int) -> NDArray[np.int32]:
    """The records of the next `steps` steps, from a place in an epoch."""
    epochs = (place + steps - 1) // problem.epoch_length + 1
    if problem.training.order == "shuffle":
        order = np.concatenate(
            [epoch_order(problem, epoch + i) for i in range(epochs)], dtype=np.int32
        )
    else:
        order = np.tile(epoch_order(problem, epoch).astype(np.int32), epochs)
    return order[place : place + steps]
