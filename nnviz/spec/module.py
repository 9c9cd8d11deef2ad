"""A user's own torch module, as a value that a process without torch can hold and pass on."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class PickledModule:
    """It passes only through nnviz's private pipes. It is code, so it is never written to a file or read from one."""

    name: str  # of its class
    input_shape: tuple[int, ...]  # of one sample
    seed: int  # the seed that keeps its own weights; any other draws new ones
    digest: str
    content: bytes = field(compare=False, repr=False)
    import_paths: tuple[str, ...] = field(compare=False, repr=False)  # the caller's sys.path


def needs_the_module(what: str) -> str:
    return (
        f"{what} a torch module, whose code is not kept in files. A run that is saved as .nnviz opens in Python with "
        "nnviz.load(file, model=YourModel())."
    )
