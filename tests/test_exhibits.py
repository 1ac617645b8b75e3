"""Every exhibit that ships is complete, passes its checks, and repeats exactly."""

import re

import pytest

import museum
from museum import testing
from museum.catalogue import Catalogue, originals, stories
from museum.runner.request import for_exhibit, for_files
from museum.teaching.sweeps import split_values
from museum.teaching.tours import lessons
from museum.teaching.verification import verify_exhibit
from museum.testing.conformance import check_random_memory, difference

CATALOGUE = Catalogue()
each_exhibit = pytest.mark.parametrize("exhibit", CATALOGUE.exhibits.values(), ids=CATALOGUE.exhibits)


def skip_without_media(exhibit):
    if missing := [original.name for original in exhibit.originals if not originals.has(original)]:
        pytest.skip(f"needs the original {', '.join(missing)}: see `museum show {exhibit.id}`")


def test_the_catalogue_and_plugins_load_without_complaint():
    assert CATALOGUE.problems == []
    assert CATALOGUE.registry.problems == []


@each_exhibit
def test_an_exhibit_says_what_it_is(exhibit):
    entry = exhibit.entry
    assert entry.id.startswith(entry.machine + "-")
    assert entry.year and entry.sources and entry.story and entry.expect
    assert "provenance" in exhibit.source.document.data["exhibits"][exhibit.place[1]]
    assert (entry.provenance == "original") == bool(exhibit.originals)
    assert entry.view in ("", *(view.name for view in exhibit.spec.load().views))


@each_exhibit
def test_an_exhibit_passes_its_checks(exhibit):
    skip_without_media(exhibit)
    assert verify_exhibit(exhibit) == ("passed", [])


@each_exhibit
def test_going_back_and_forward_ends_as_a_straight_run_does(exhibit):
    skip_without_media(exhibit)
    run = museum.open(exhibit.id, catalogue=CATALOGUE)
    output, end = run.run().output, run.snapshot()
    for share in (0.9, 0.3):
        run.seek(int(end.step * share))
        assert run.steps == int(end.step * share) and output.startswith(run.output)
        run.back()
    assert run.run().output == output
    assert run.snapshot() == end, difference(run.snapshot().state, end.state)


@each_exhibit
def test_an_exhibit_keeps_the_contract(exhibit):
    skip_without_media(exhibit)
    testing.check_request(for_exhibit(exhibit))


@pytest.mark.parametrize("machine", CATALOGUE.registry.machines)
def test_random_memory_is_safe(machine):
    check_random_memory(for_files(CATALOGUE.registry.spec(machine), []))


def test_stories_name_no_flags_and_their_suggestions_lead_somewhere(catalogue):
    told = [(exhibit, exhibit.entry.story) for exhibit in catalogue.exhibits.values()]
    told += [
        (lesson.exhibit, lesson.entry.say) for tour in catalogue.tours.values() for lesson in lessons(tour, catalogue)
    ]
    for exhibit, story in told:
        assert not re.search(r"`(--\w|museum )", story), story
        for kind, argument in stories.suggestions(story):
            if kind in ("set", "sweep"):
                for name, _, values in (setting.partition("=") for setting in argument.split("&")):
                    for value in split_values(values):
                        exhibit.settings({name: value})
            elif kind in ("exhibit", "tour"):
                assert argument in {**catalogue.exhibits, **catalogue.tours}


def test_at_the_terminal_a_suggestion_is_a_command(command):
    shown = " ".join(command("show", "ural14d-graph").out.split())
    assert "asking for D (museum run ural14d-graph --set 'assignment=A(D)')" in shown
