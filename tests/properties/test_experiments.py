import tomllib

import numpy as np
import tomlkit
from hypothesis import given
from hypothesis import strategies as st

from nnviz.analysis.catalogue import remarks_on
from nnviz.assets import asset
from nnviz.messages.frames import CURRENT
from nnviz.spec.files import open_experiment, save_experiment
from nnviz.spec.scene import Scene
from nnviz.spec.settings import SECTIONS
from nnviz.training.run import Run
from nnviz.training.run_file import copies_of_runs, open_run, save_run
from tests.properties.spoiling import NUMBERS, check_line, examples, or_refused, spoiled, spoiled_text
from tests.runs import vector

SLOW = ("california", "nielsen", "means", "deep")
TEXTS = [path.read_text("utf-8") for path in sorted(asset("examples").glob("*.toml")) if path.stem not in SLOW]
TEXTS += [
    """
    data = {source = "clusters", clusters = 1, centres = [[0, 0], [3, 3]], priors = [1, 2], samples = 30, seed = 1}
    model = {hidden = [3, 2], activation = ["relu", "tanh"], dropout = 0.1, dtype = "float32"}
    [[changes]]
    step = 1
    data = {drawn = "add 1 0.5 2; spray 0 1 1 2 2; erase 1 1 0 0; move 1 1 2 2", features = ["x1", "x1*x2"]}
    reset = ["data.priors"]
    edits = [{layer = 0, unit = 1, input = 0, value = 2.0}]
    [[changes]]
    step = 2
    remove = {layer = 0, unit = 1}
    training.method = "adam"
    [[changes]]
    step = 3
    insert = {layer = 1, units = 2}
    objective = {l1 = 0.1, loss = "squared"}
    """,
    """
    data = {source = "pasted", text = "a,b,c\\n1,u,2\\n2,v,5\\n4,u,1\\n", target = "c", header = true}
    model = {kind = "radial", bases = 2, radius = [1.0, 2.0]}
    changes = [{step = 2, model = {bases = 3}, training = {method = "newton"}}]
    """,
    'data = {source = "points", x = [[0, 1], [1, 0], [2, 2]], y = ["a", "b", "c"], test_fraction = 0.3}',
    'model = {kind = "surface", formula = "x^2 + sin(y)", start = [1, 2]}\nchanges = [{step = 1, training.decay = 1}]',
]
KEYS = [(section, key) for section, spec in SECTIONS.items() for key in spec.model_fields]
WORDS = [word for section, key in KEYS for word in SECTIONS[section].choices(key)] + ["iris", "wave", "dirichlet"]


@st.composite
def experiments(draw):
    """An example with other keys set, at the start or in a change, and perhaps spoiled."""
    values = tomllib.loads(draw(st.sampled_from(TEXTS)))
    for section, key in draw(st.lists(st.sampled_from(KEYS), max_size=3)):
        spec = SECTIONS[section]
        value = draw(st.sampled_from(spec.choices(key) or ([True, False] if spec.admits(key, bool) else NUMBERS)))
        if draw(st.booleans()):
            values.setdefault(section, {})[key] = value
        else:
            values.setdefault("changes", []).append({"step": draw(st.integers(0, 3)), section: {key: value}})
    return draw(st.just(values) | spoiled(values, WORDS))


def check(path, text):
    """What opens can be saved and opened again. What can be posed also trains, and comes back from a run file."""
    path.write_bytes(text.encode())
    experiment = run = None
    with or_refused():
        experiment = open_experiment(path)
        run = Run(experiment)
    if experiment:
        save_experiment(experiment, path)
        assert open_experiment(path) == experiment
    if run:
        run.advance(5)
        assert np.isfinite([run.quick_scores().train_loss, *vector(run)]).all()
        assert run.step == 5 or run.is_stuck
        for line in [str(run.divergence), *remarks_on(run)]:
            check_line(line)
        save_run(
            copies_of_runs(Scene().having(experiment=experiment), {CURRENT: run}), saved := path.with_suffix(".nnviz")
        )
        again = open_run(saved).runs[CURRENT]
        assert (again.experiment, again.step) == (experiment, run.step)
        assert np.array_equal(vector(again), vector(run))


@examples(50)
@given(values=experiments())
def test_spoiled_values_give_a_run_or_a_refusal(tmp_path, values):
    check(tmp_path / "a.toml", tomlkit.dumps(values))


@examples(40)
@given(text=st.sampled_from(TEXTS).flatmap(spoiled_text))
def test_spoiled_text_gives_a_run_or_a_refusal(tmp_path, text):
    check(tmp_path / "a.toml", text)
