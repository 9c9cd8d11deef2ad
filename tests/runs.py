from nnviz.spec.files import parse
from nnviz.training.run import Run


def run_of(toml, step=0):
    run = Run(parse(toml))
    run.advance(step)
    return run


def vector(run):
    return run.trainer.state().parameters


def weights(run, layer):
    return run.problem.table.weights(vector(run), layer)


def biases(run, layer):
    return run.problem.table.biases(vector(run), layer)
