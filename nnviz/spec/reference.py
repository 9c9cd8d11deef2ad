"""Prints the tables of keys that end docs/experiment-file.md."""

import json

from nnviz.spec.experiment import Experiment
from nnviz.spec.fields import Spec
from nnviz.spec.settings import SECTIONS


def key_tables() -> str:
    tables: dict[str, type[Spec]] = {
        "Top level": Experiment,
        **{f"`[{name}]`": spec for name, spec in SECTIONS.items()},
    }
    return "\n".join(f"### {title}\n\n{_table(spec)}" for title, spec in tables.items())


def _table(spec: type[Spec]) -> str:
    lines = ["| Key | Default | Mid-run | Meaning |", "|---|---|---|---|"]
    for name, field in spec.model_fields.items():
        if not field.description:
            continue
        default = "" if field.default is None else f"`{json.dumps(field.default)}`"
        names = ", ".join(f"`{choice}`" for choice in spec.choices(name))
        meaning = field.description.replace("|", "\\|") + (f" Names: {names}." if names else "")
        lines.append(f"| `{name}` | {default} | {'' if spec.defines_the_start(name) else 'yes'} | {meaning} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(key_tables(), end="")
