"""The manual's links lead somewhere, and the program has what it says."""

import re

import pytest

from conftest import DEMO, PAGES, bash, run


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
def test_completion(typed, offered):
    script = f"""source <(farlight completion)
        COMP_WORDS=(farlight {typed}); COMP_CWORD={len(typed.split())}
        _farlight; echo ${{COMPREPLY[@]}}"""
    assert sorted(bash(script).split()) == offered.split()
