"""Arrays as source code, to the last bit."""

import base64
import textwrap
import zlib

import numpy as np

from nnviz.messages.arrays import Array
from nnviz.training.problem import Problem

_MOST_WRITTEN_OUT = 6000
_WIDTH = 116
UNPACK = '''def unpack(dtype, shape, text):
    """Large arrays are kept as compressed bytes."""
    return torch.tensor(np.frombuffer(zlib.decompress(base64.b64decode(text)), dtype).reshape(shape))'''


def tensor(array: Array) -> str:
    if array.size > _MOST_WRITTEN_OUT:
        little = np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
        text = base64.b64encode(zlib.compress(little.tobytes(), 3)).decode()
        lines = "\n".join(text[start : start + 10 * _WIDTH] for start in range(0, len(text), 10 * _WIDTH))
        return f'unpack("{little.dtype.str}", {array.shape}, """\n{lines}""")'
    # A no-break space keeps a short row on one line.
    glue = "\xa0" if array.ndim == 2 and array.shape[1] <= 4 else " "
    text = repr(array.tolist()).replace(", ", "," + glue).replace("]," + glue, "], ")
    if len(text) > _WIDTH - 30:
        indent = {"initial_indent": "    ", "subsequent_indent": "    "}
        text = "[\n" + textwrap.fill(text[1:-1], _WIDTH, break_on_hyphens=False, **indent) + "\n]"  # type: ignore[arg-type]
    return f"torch.tensor({text})".replace("\xa0", " ")


def rows(problem: Problem, suffix: str) -> list[str]:
    """Assignments of the inputs and targets, as the network sees them."""
    dataset, lines = problem.dataset, []
    for part, name in (("train", "TRAIN"), ("test", "TEST")):
        if not len(raw := getattr(dataset, part).x):
            continue
        x, target = problem.rows(part)  # type: ignore[arg-type]
        scaling, features = dataset.encode.scaling, dataset.encode.features
        if raw.dtype == np.uint8 and np.ndim(scaling.scale) == 0 and not any(each.formula for each in features):
            pixels = tensor(raw.take([each.column for each in features], axis=1))  # a quarter of the size
            inputs = f"{pixels}.double().sub_({scaling.shift}).div_({scaling.scale}).to({problem.dtype})"
        else:
            inputs = tensor(x.numpy())
        lines += [f"X_{name}{suffix} = {inputs}", f"Y_{name}{suffix} = {tensor(target.numpy())}"]
    return lines


def state_dict(arrays: dict[str, Array]) -> str:
    entries = [textwrap.indent(f'"{name}": {tensor(array)},', "    ") for name, array in arrays.items()]
    return "\n".join(["{", *entries, "}"])


def names(values: tuple[str, ...]) -> str:
    """Quoted and escaped, so that whatever a name holds stays text."""
    return "[" + ", ".join(map(ascii, values)) + "]"
