"""The manual's links lead somewhere, its first programs run, and the README counts what ships."""

import re
from pathlib import Path

import pytest

import museum
from museum.catalogue import Catalogue
from museum.model import File

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`.*?`", "", prose(page))):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def sample(page, language, name):
    text = (ROOT / "docs" / "machines" / f"{page}.md").read_text("utf-8")
    return File(name, re.search(f"```{language}\n(.*?)```", text, re.DOTALL)[1].encode())


SQUARES = "1 1 2 4 3 9 4 16 5 25"
CALLS_TWICE = File("main.f", b"      I=21\n      CALL TWICE(I)\n      PRINT 1,I\n    1 FORMAT(1X,I3)\n      END\n")


@pytest.mark.parametrize(
    ("machine", "where", "others", "data", "printed"),
    [
        ("ibm1620", ("ibm1620", "fortran", "mine.f"), [], None, SQUARES),
        ("ibm1620", ("ibm1620", "sps", "mine.sps"), [], None, "HELLO"),
        ("pdp11", ("pdp11-fortran", "fortran", "mine.f"), [], None, SQUARES),
        ("pdp11", ("pdp11", "pal", "twice.pal"), [CALLS_TWICE], None, "42"),
        ("dec10", ("dec10", "macro", "prog.mac"), [], None, "Hello Hello Hello"),
        ("dec10", ("simula", "simula", "prog.sim"), [], File("numbers.txt", b"61 74"), "Sum 135"),
    ],
)
def test_a_languages_first_program_runs(machine, where, others, data, printed):
    report = museum.run(machine=machine, files=[*others, sample(*where)], data=data)
    assert report.passed and printed in " ".join(report.output.split())


def test_the_readme_counts_the_exhibits():
    assert f" {len(Catalogue().exhibits)} exhibits " in prose(PAGES[0])
