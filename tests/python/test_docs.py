"""The manual's examples run, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from conftest import DEMO, PROGRAM, ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def snippet(page, language):
    return (ROOT / "docs" / page).read_text().split(f"```{language}\n")[1].split("```")[0]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for path, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text())
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
            ], anchor


@pytest.fixture
def shell(tmp_path):
    path = f"{Path(PROGRAM).parent}:{os.environ['PATH']}"
    return lambda script: (
        subprocess.run(
            ["bash", "-ec", script],
            cwd=tmp_path,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
            check=True,
        ).stdout
    )


def test_the_job_example(tmp_path, shell):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    assert "annotations.json" in shell(snippet("jobs.md", "sh"))


def test_the_mujoco_example():
    import test_mujoco  # noqa: F401  It chooses MuJoCo's own GL, which must come first.

    names = {}
    exec(snippet("mujoco.md", "python"), names)
    assert (names["pixels"][..., 0] > 2.0 * names["pixels"][..., 1] + 20).mean() > 0.003
    assert names["depth"].min() < names["depth"].max()


def test_the_drake_example():
    from pydrake import geometry

    graph = geometry.SceneGraph()
    exec(snippet("drake.md", "python"), vars(geometry) | {"scene_graph": graph})
    assert "cast_shadows: true" in graph.GetRendererParameterYaml("renderer")


def test_the_built_in_demo_is_the_example_and_overwrites_nothing(tmp_path):
    run("demo", tmp_path, check=True)
    assert {p.name: p.read_bytes() for p in tmp_path.iterdir()} == {
        p.name: p.read_bytes() for p in DEMO.glob("*.*") if p.suffix != ".py"
    }
    (tmp_path / "scene.json").write_text("mine")
    assert run("demo", tmp_path).returncode == 2
    assert (tmp_path / "scene.json").read_text() == "mine"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("re", "render"),
        ("render a.json --sh", "--shard"),
        ("env con", "convert"),
        ("serve --max-me", "--max-memory --max-message"),
    ],
)
def test_completion(shell, typed, offered):
    script = f"""source <(farlight completion)
        COMP_WORDS=(farlight {typed}); COMP_CWORD={len(typed.split())}
        _farlight; echo ${{COMPREPLY[@]}}"""
    assert sorted(shell(script).split()) == offered.split()
