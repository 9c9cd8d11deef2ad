import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnviz.assets import asset
from nnviz.spec.experiment import Experiment
from nnviz.spec.files import open_experiment, parse, save_experiment, to_toml
from nnviz.spec.refusal import Refusal
from nnviz.spec.settings import SECTIONS
from nnviz.training.run import Run

EXAMPLES = sorted(asset("examples").glob("*.toml"))


def test_every_key_has_its_documented_default():
    experiment = parse("")
    assert (experiment.seed, experiment.data.source, experiment.model.hidden) == (0, "spiral", (4, 2))
    assert (experiment.training.learning_rate, experiment.training.batch_size) == (0.03, 10)


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("[model\nhidden = [4]", "is not valid TOML: .*line 1.*The line is '\\[model'"),
        ("training.learning_rate = 0,03", "not valid TOML.*0,03"),
        ("training.learnig_rate = 1", "training: unknown key 'learnig_rate'. Did you mean 'learning_rate'"),
        ("[trainig]", "unknown key 'trainig'. Did you mean 'training'"),
        ("learning_rate = 1", "Did you mean 'training.learning_rate'"),
        ("model.l2 = 1", "model: unknown key 'l2'. Did you mean 'objective.l2'"),
        ("training.learning_rate = -0.1", "training.learning_rate: must be at least 0, not -0.1"),
        ("training.learning_rate = nan", "training.learning_rate: must be"),
        ('training.learning_rate = "0.1"', "training.learning_rate: must be a number, not '0.1'"),
        ("training.batch_size = 0", "training.batch_size: must be at least 1, not 0"),
        ("training.batch_size = 2.5", "training.batch_size: must be a whole number"),
        ('training.batch_size = "al"', "training.batch_size: 'al' is not known. Did you mean 'all'"),
        ("model.hidden = [4, 1000000000]", r"model.hidden\[1\]: must be at most 512"),
        (f"model.hidden = {[1] * 11}", "model.hidden: may have at most 10 entries, not 11"),
        ("model.hidden = [true]", r"model.hidden\[0\]: must be a whole number"),
        ('model.activation = "relo"', "model.activation: 'relo' is not known. Did you mean 'relu'"),
        ('model.activation = ["tanh", "rel"]', r"model.activation\[1\]: 'rel' is not known"),
        ('model.activation = ["tanh"]', "activation lists 1 for 2 hidden layers"),
        ("data.samples = 1000000000", "data.samples: must be at most 200,000"),
        ("data.classes = 21", "data.classes: must be at most 20"),
        ('data.source = "spirals"', "Did you mean 'spiral'"),
        ('data = {source = "points", x = [[1, 2]], y = [0, 1]}', "x has 1 rows but y has 2"),
        ("format = 2\nnovelty = 1", "format 2 needs a newer nnviz"),
        ("[[changes]]\ntraining.momentum = 0.5", r"changes\[0\].step: is missing"),
        ("[[changes]]\nstep = 5\ntraining.momentum = -1", "changes at step 5: training.momentum"),
        ('[[changes]]\nstep = 5\nmodel.init = "he"', "model.init defines the start of a run"),
        ("[[changes]]\nstep = 5\nremove = {layer = 2}", "no hidden layer 2"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("seed = " + "9" * 5000, "not valid TOML"),
    ],
)
def test_a_broken_file_is_refused_in_one_line_that_names_the_cause(toml, message):
    with pytest.raises(Refusal, match=message) as refusal:
        parse(toml)
    assert "\n" not in str(refusal.value)


_VALUES = st.recursive(
    st.booleans() | st.integers(-2, 30) | st.floats() | st.sampled_from(["", "all", "points", "relu", "x1", "\0"]),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=6,
)
_SECTIONS = st.fixed_dictionaries(
    {},
    optional={
        name: st.dictionaries(st.sampled_from(list(spec.model_fields)), _VALUES, max_size=2)
        for name, spec in SECTIONS.items()
    },
)


@settings(max_examples=400)
@given(_SECTIONS, _SECTIONS)
def test_any_values_give_a_run_or_a_refusal(start, change):
    try:
        run = Run(Experiment.read({**start, "changes": [{"step": 1, **change}]}))
    except Refusal as refusal:
        reason = str(refusal)
    else:
        run.advance(2)
        reason = "trained" if run.step == 2 else str(run.divergence)
    assert reason.strip()
    assert "\n" not in reason


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    path = tmp_path / "notepad.TOML"
    path.write_bytes('# Größe\r\n[model]\r\nactivation = "ReLU"\r\n'.encode(encoding))
    assert open_experiment(path) == parse('model.activation = "relu"')


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_survives_saving(path):
    experiment = open_experiment(path)
    assert parse(to_toml(experiment)) == experiment


def test_a_tables_path_is_relative_to_the_file(tmp_path):
    (tmp_path / "week 1").mkdir()
    save_experiment(open_experiment(tmp_path / "marks.csv"), path := tmp_path / "week 1" / "a.toml")
    assert 'source = "../marks.csv"' in path.read_text()
    assert open_experiment(path).data.source == str(tmp_path / "marks.csv")


def test_saving_over_a_file_keeps_its_comments(tmp_path):
    path = tmp_path / "a.toml"
    path.write_text("# Week 3\n[training]\nlearning_rate = 0.5  # too high on purpose\nmomentum = 0.9\n")
    edited = parse("training.learning_rate = 0.7\n[[changes]]\nstep = 3\nobjective.l2 = 0.1")
    save_experiment(edited, path)
    assert open_experiment(path) == edited
    assert "# Week 3\n" in path.read_text()
    assert "learning_rate = 0.7  # too high on purpose" in path.read_text()


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "a.toml").write_text("seed = 7")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(Refusal, match="cannot be saved: No space left"):
        save_experiment(parse(""), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["seed = 7"]
