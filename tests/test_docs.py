"""The manual's links lead somewhere, and its worked example works."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

import nnviz
from nnviz.assets import asset
from nnviz.stage.arrangements import ARRANGEMENTS
from nnviz.stage.registry import VIEWS

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))}


def test_every_link_leads_to_a_file_or_a_heading_and_the_readme_to_every_page():
    for page, text in PAGES.items():
        assert page.name == "README.md" or f"(docs/{page.name})" in PAGES[ROOT / "README.md"]
        for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
            is_shipped = "resources/" in name
            target = asset(name.partition("resources/")[2]) if is_shipped else page.parent / (name or page.name)
            assert target.is_file(), (page.name, name)
            headings = re.findall(r"^#+ (.*)", PAGES.get(target, ""), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            assert not anchor or anchor in anchors, (page.name, name, anchor)


def test_the_table_of_tabs_is_the_registrys():
    section = PAGES[ROOT / "docs" / "window.md"].partition("## Tabs and views")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| (\w+) \| \[(.+?)\](.*)", section, re.M)
    assert [(tab, title, re.findall(r"`(\w+)`", views)) for tab, title, views in rows] == [
        (each.group.title, each.label or each.title, [name for row in each.rows for name in row])
        for each in ARRANGEMENTS
    ]
    assert set(VIEWS) <= set(re.findall(r"`(\w+)`", section))


def patched(text, diff):
    for hunk in diff.split("@@\n"):
        lines = hunk.splitlines(keepends=True)
        old = "".join(line[1:] for line in lines if line[0] != "+")
        assert text.count(old) == 1, old
        text = text.replace(old, "".join(line[1:] for line in lines))
    return text


def test_the_view_that_the_manual_adds_draws_the_runs_own_numbers(tmp_path):
    shutil.copytree(Path(nnviz.__file__).parent, tmp_path / "nnviz", ignore=shutil.ignore_patterns("resources"))
    shutil.copytree(asset(), tmp_path / "resources", ignore=shutil.ignore_patterns("data"))
    page = PAGES[ROOT / "docs" / "adding-a-view.md"]
    for kind, name, code in re.findall(r"```(python|diff)\n# (\S+)\n(.*?)```", page, re.DOTALL):
        path = tmp_path / name
        path.write_text(patched(path.read_text(encoding="utf-8"), code) if kind == "diff" else code, encoding="utf-8")
    command = re.search(r"```sh\n(.*)", page)[1].split()
    subprocess.run([sys.executable, "-m", *command], cwd=tmp_path, check=True)
    run = nnviz.load(asset("examples", "spiral.toml")).train(200)
    drawn = re.findall(r">\s*(\d+\.\d{4})\s*<", (tmp_path / "norms.svg").read_text(encoding="utf-8"))
    assert drawn == [f"{np.linalg.norm(weights):.4f}" for weights in run.weights]
