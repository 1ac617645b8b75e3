"""Installed exhibits are read and built once. No change to one, or to its machine, is ever missed."""

import json

import pytest

from museum.testing.scaffold import write_project
from tests.kit.conftest import Site

BUILD = "def build(cls, job: Job) -> Build:\n"
TELL = "        import sys; print('BUILDING', file=sys.stderr)\n"
LESSON = """
tours:
  - id: lesson
    title: A lesson
    steps:
      - title: Add up the tape
        exhibit: toy-total
        exercise:
          task: Make it keep quiet.
          file: total.asm
          answer: answer.asm
          data_sets: [{data: unseen.tape, expect: [lacks: "1234"]}]
"""


@pytest.fixture
def site(tmp_path, monkeypatch):
    """With the template's machine installed as `toy`. It says when it builds."""
    monkeypatch.setenv("MUSEUM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # Python would miss an edit in the same second
    monkeypatch.delenv("PYTHONPYCACHEPREFIX", raising=False)
    write_project("toy", tmp_path / "toy")
    metadata = tmp_path / "packages" / "toy-1.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Name: toy\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[museum]\ntoy = museum_toy\n")
    (tmp_path / "toy" / "museum_toy").rename(metadata.with_name("museum_toy"))
    site = Site(tmp_path)
    edit(site, "machine.py", BUILD, BUILD + TELL)
    edit(site, "__init__.py", "year=1965", "year=1965, builds_repeat=True")
    return site


def edit(site, name, old, new):
    path = site.folder / "packages" / "museum_toy" / name
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")


def run(site, *arguments):
    """What was printed, and whether it was built."""
    done = site.museum("run", "--json", *(arguments or ["toy-total"]))
    return json.loads(done.stdout)["output"].strip(), "BUILDING" in done.stderr


def test_it_is_built_again_only_when_its_data_or_its_machine_changes(site):
    assert [run(site), run(site)] == [("385", True), ("385", False)]
    edit(site, "numbers.tape", "100", "101")
    assert run(site) == ("386", True)
    edit(site, "assembler.py", "import", "import os\nimport")
    assert [run(site), run(site)] == [("386", True), ("386", False)]


def test_a_machine_that_makes_no_promise_builds_every_time(site):
    edit(site, "__init__.py", ", builds_repeat=True", "")
    assert [run(site), run(site)] == [("385", True), ("385", True)]


def test_an_edit_to_an_installed_catalogue_shows_at_once_and_a_fault_every_time(site):
    assert "Adding up a tape" in site.museum("list").stdout
    edit(site, "catalogue.yaml", "Adding up a tape", "Adding up a roll")
    assert "Adding up a roll" in site.museum("list").stdout
    edit(site, "catalogue.yaml", "provenance:", "provenence:")
    for _ in range(2):
        assert "catalogue.yaml:7:5: Unknown key 'provenence'. Did you mean 'provenance'?" in site.museum("list").stderr


def test_a_damaged_cache_is_made_again(site):
    run(site)
    for path in (site.folder / "cache").iterdir():
        path.write_bytes(path.read_bytes()[:-9])
    assert run(site) == ("385", True)


def test_nothing_of_a_users_is_cached(site):
    run(site)
    before = set((site.folder / "cache").iterdir())
    (site.folder / "mine.tape").write_text("7 8 0\n")
    (site.folder / "mine.yaml").write_text(
        "exhibits: [{id: mine, machine: toy, title: Mine, program: packages/museum_toy/total.asm, data: mine.tape}]"
    )
    assert run(site, "toy-total", "--data", "mine.tape") == ("15", True)
    assert run(site, "mine", "--catalogue", "mine.yaml") == ("15", True)
    assert set((site.folder / "cache").iterdir()) == before


def test_nor_is_a_teachers_data_for_an_installed_exhibit(site):
    (site.folder / "unseen.tape").write_text("1234 0\n")
    (site.folder / "answer.asm").write_text(" HALT\n")
    (site.folder / "class.yaml").write_text(LESSON)
    assert "1 passed" in site.museum("--catalogue", "class.yaml", "verify", "lesson").stdout
    assert not [path for path in (site.folder / "cache").iterdir() if b"unseen.tape" in path.read_bytes()]


@pytest.mark.parametrize("exhibit", ["ibm1620-table", "pdp11-dif11"])
def test_a_second_run_imports_nothing_heavy_that_it_can_do_without(tmp_path, exhibit):
    site = Site(tmp_path)
    site.museum("run", exhibit)
    done = site.python("-X", "importtime", "-m", "museum", "run", exhibit)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "click" in imported
    assert imported.isdisjoint({"pydantic", "yaml", "numpy", "rich", "museum.debugger", "museum.toolchain.fortran"})


def test_a_first_run_that_ends_before_its_processor_is_compiled_keeps_its_output_and_status(tmp_path, monkeypatch):
    monkeypatch.setenv("MUSEUM_CACHE", str(tmp_path / "cache"))
    (tmp_path / "short.f").write_text("      WRITE(6,1)\n    1 FORMAT(6H HELLO)\n      J=0\n      I=1/J\n      END\n")
    done = Site(tmp_path).museum("run", "--machine", "pdp11", "short.f")
    assert (done.returncode, done.stdout.split()[:2]) == (1, ["HELLO", "F111"])
    assert "line 4 of short.f" in done.stderr
