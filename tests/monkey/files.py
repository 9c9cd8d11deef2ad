"""What there is to open, good and bad. The monkey writes only inside its own folder."""

from nnviz.spec.examples import examples
from nnviz.spec.lesson_files import bundled_lessons
from tests.lessons.lecturer import SHORT

_ROWS = [(i % 7 * 0.5, i * 37 % 11, "abc"[i % 3]) for i in range(60)]
TABLES = {
    "classes.csv": "x,y,kind\n" + "".join(f"{x},{y},{kind}\n" for x, y, kind in _ROWS),
    "prices.tsv": "kind\t<b>size</b>\tprice\n" + "".join(f"{kind}\t{y}\t{x * y + 1}\n" for x, y, kind in _ROWS),
    "commas.csv": "a;b\n" + "".join(f"{x};{y}\n".replace(".", ",") for x, y, _ in _ROWS),
    "gaps.csv": "a,b,c\n1,,x\n2,5,y\n,6,x\n4,1e12,y\n5,5,\n",
    "one.csv": "x,y\n1,2\n",
    "words.txt": "Not a table at all.\n",
}
_OTHERS = {
    "short.toml": SHORT,
    "table.toml": 'data.source = "classes.csv"',
    "zero.toml": 'model.init = "zeros"',
    "wild.toml": "training.learning_rate = 10\nobjective.l2 = 10",
    "iris.toml": 'data.source = "iris"',
    "torn.toml": "[data\nsource =",
    "unknown.toml": "training.learning_rat = 1",
    "torn-lesson.toml": SHORT.replace("{step}", "{nothing}"),
    "empty.csv": "",
    "noise.nnviz": "PK\x03\x04\x00\x00",
    "noise.xlsx": "PK\x03\x04\x00\x00",
}


class Files:
    def __init__(self, folder):
        self._given, self._saved = folder / "given", folder / "saved"
        for each in (self._given, self._saved):
            each.mkdir()
        for name, text in (TABLES | _OTHERS).items():
            (self._given / name).write_text(text, encoding="utf-8")

    def to_open(self, random):
        given = [*sorted(self._given.iterdir()), self._given / "missing.toml", self._given]
        saved = sorted(path for path in self._saved.iterdir() if path.suffix in (".toml", ".nnviz", ".csv"))
        return random.choice([examples(), examples(), list(bundled_lessons().values()), given, saved or given])

    def to_write(self, random):
        return self._saved / random.choice(["a", "b", "c", "d", "é ü", "e.v2", "no folder/f"])
