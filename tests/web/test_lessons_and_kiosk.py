import json
import re
import shutil
from pathlib import Path

from playwright.sync_api import expect

from museum.teaching.tours import lessons
from tests.web.visiting import await_status, await_step, choose, edit, press, run, text_of

EXAMPLE = Path(__file__).parents[2] / "examples" / "marking"


def test_a_whole_lesson_with_wrong_and_right_answers(page, server, catalogue):
    steps = lessons(catalogue.find_tour("ibm1620-tour"), catalogue)
    answers = []
    page.on("response", lambda response: "/api/tours/" in response.url and answers.append(response))
    page.goto(f"{server.url}/tour/ibm1620-tour")
    for lesson in steps:
        entry, verdict = lesson.entry, page.locator(".verdict")
        expect(page.locator(".label h2")).to_have_text(entry.title)
        page.get_by_label("Speed", exact=True).select_option("flat")
        if entry.ask:
            press(page, next(choice for choice in entry.ask.choices if choice != entry.ask.answer))
            expect(verdict).to_contain_text(f"The answer is: {entry.ask.answer}")
            expect(page.get_by_role("button", name=entry.ask.answer, exact=True)).to_be_disabled()
        elif entry.run_to:
            press(page, "▶ Show me")
            expect(page.locator(".clock")).to_have_attribute("data-step", re.compile("^[1-9]"))
        if lesson.index == 2:
            expect(page.locator(".picture figcaption")).to_contain_text("7+1 at 00371")
        if entry.exercise:
            press(page, "Check my answer")
            expect(verdict).to_contain_text("Not yet.")
            for response in answers:
                assert not any(
                    new.strip().split("\n")[-1] in response.text() for new in entry.exercise.answer_edits.values()
                )
            edit(page, *next(iter(entry.exercise.answer_edits.items())))
            press(page, "Check my answer")
            expect(verdict).to_contain_text("Passed.")
            expect(page.locator(".stations [aria-current]")).to_have_text("✓")
            answers.clear()
        if lesson is not steps[-1]:
            press(page, "Next →")

    page.goto(f"{server.url}/tour/ibm1620-tour")
    expect(page.locator(".label h2")).to_have_text(steps[-1].entry.title)
    page.goto(f"{server.url}/tour/ibm1620-tour?step=6")
    expect(page.locator(".verdict")).to_contain_text("Passed.")
    run(page, "025 + 036 = 062")


def test_a_kiosk_resets_demonstrates_and_reconnects(page, serve):
    page.excused += ["net::ERR_", "status of 503"]
    arguments = ("--kiosk", "ibm1620-cant-add", "ural14d-graph", "--idle-seconds", 3600)
    kiosk = serve(*arguments)
    page.clock.install()
    page.goto(kiosk.url)
    expect(page.locator(".card")).to_have_count(2)
    page.get_by_role("link", name="Can't add").click()
    await_status(page, "ready")
    page.locator("select[name=core]").select_option("40000")
    run(page, "007 + 001 = 010")
    choose(page, "Results")
    expect(page.locator("table.metrics")).to_be_visible()
    assert page.locator("input[type=file], button:has-text('↓'):visible, main a[href^=http]").count() == 0
    assert min(button.bounding_box()["height"] for button in page.locator("button:visible").all()) >= 44

    page.clock.fast_forward(3595_000)
    press(page, "Still there? Touch to go on")
    expect(page.locator("select[name=core]")).to_have_value("40000")
    page.clock.fast_forward(3601_000)
    page.wait_for_url("**/ural14d-graph?demonstration")
    page.wait_for_url("**/ibm1620-cant-add?demonstration")
    press(page, "Touch to try it yourself")
    await_step(page, 0)
    expect(page.locator("select[name=core]")).to_have_value("20000")

    kiosk.stop()
    expect(page.get_by_text("Back in a moment")).to_be_visible()
    serve(*arguments, port=kiosk.port)
    expect(page.get_by_role("heading", name="Computers that run")).to_be_visible()
    expect(page.get_by_text("Back in a moment")).to_be_hidden()


def a_class(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / "class") / "class.yaml"


def test_progress_follows_its_step_and_a_pass_belongs_to_its_text(page, serve, tmp_path, command):
    page.excused += ["net::ERR_"]
    catalogue = a_class(tmp_path)
    answer = (EXAMPLE / "private" / "answer.f").read_text()
    first = serve("--catalogue", catalogue)
    page.goto(first.url)
    expect(page.locator(".card.tour h3").first).to_have_text("From a sum to a mean")
    page.goto(f"{first.url}/exhibit/mean")
    run(page, "MEAN")
    choose(page, "Results")
    expect(page.locator("table.metrics")).to_be_visible()
    expect(page.get_by_role("tabpanel", name="Results")).not_to_contain_text("✓")

    other = page.context.new_page()
    other.goto(f"{first.url}/tour/mean-lesson?step=1")
    page.goto(f"{first.url}/tour/mean-lesson?step=2")
    text_of(page).fill(answer)
    press(page, "Check my answer")
    expect(page.locator(".verdict")).to_have_text("✓ Passed.")
    press(other, "2.5")
    expect(other.locator(".verdict")).to_contain_text("Not quite")
    other.close()
    edit(page, "SUM/AN", "SUM")
    first.stop()
    page.locator(".run").click()
    expect(page.get_by_role("alert")).to_contain_text("not answering")

    catalogue.write_text(catalogue.read_text().replace("    steps:\n", "    steps:\n      - {title: Welcome}\n"))
    serve("--catalogue", catalogue, port=first.port)
    expect(page.get_by_role("alert")).to_be_hidden()
    page.goto(f"{first.url}/tour/mean-lesson?step=3")
    expect(page.locator(".stations button")).to_have_text(["1", "2", "✓"])
    expect(page.locator(".verdict")).to_contain_text("Passed earlier")
    press(page, "Go back to that text")
    expect(page.locator(".verdict")).to_have_text("✓ Passed.")
    (tmp_path / "in").mkdir()
    with page.expect_download() as download:
        press(page, "Save my answers to hand in")
    download.value.save_as(tmp_path / "in" / "ada.json")
    assert json.loads(command("--catalogue", catalogue, "mark", "mean-lesson", tmp_path / "in", "--json").out)[0][
        "passed"
    ]
    press(page, "← Previous")
    expect(page.locator(".verdict")).to_contain_text("Not quite")


def test_progress_of_version_1_is_carried_over(page, server, catalogue):
    steps = lessons(catalogue.find_tour("ibm1620-tour"), catalogue)
    asking = next(lesson for lesson in steps if lesson.entry.ask)
    exercise = next(lesson for lesson in steps if lesson.entry.exercise)
    number, file = exercise.index + 1, {"name": exercise.entry.exercise.file, "text": "* MINE\n"}
    progress = {"step": number, "predictions": {asking.index + 1: asking.entry.ask.answer}, "passed": {number: True}}
    page.goto(server.url)
    for key, value in (("", progress), (f".{number}", {"files": [file]})):
        pair = [f"museum.v1.tour.ibm1620-tour{key}", json.dumps(value)]
        page.evaluate("([key, value]) => localStorage.setItem(key, value)", pair)
    page.goto(f"{server.url}/tour/ibm1620-tour/")
    expect(text_of(page)).to_have_value("* MINE\n")
    expect(page.locator(".verdict")).to_contain_text("Passed earlier")
    page.locator(".stations button").nth(asking.index).click()
    expect(page.locator(".verdict")).to_contain_text("Right.")


def test_on_a_phone_the_machine_and_then_the_verdict_come_into_sight(page, server, catalogue):
    page.set_viewport_size({"width": 360, "height": 700})
    steps = lessons(catalogue.find_tour("ural14d-tour"), catalogue)
    asking = next(lesson for lesson in steps if lesson.entry.ask and lesson.entry.run_to)
    page.goto(f"{server.url}/tour/ural14d-tour/?step={asking.index + 1}")
    page.get_by_label("Speed", exact=True).select_option("flat")
    press(page, asking.entry.ask.answer)
    expect(page.locator(".verdict")).to_be_in_viewport()
    press(page, "▶ Show me")
    expect(page.locator(".paper")).to_be_in_viewport()


def test_a_parameter_in_an_exercise_is_explained(page, server, catalogue):
    everywhere = (lesson for tour in catalogue.tours.values() for lesson in lessons(tour, catalogue))
    lesson = next(one for one in everywhere if one.entry.exercise and "${shelves}" in one.starting_file().text())
    page.goto(f"{server.url}/tour/{lesson.tour.id}/?step={lesson.index + 1}")
    expect(page.locator(".workshop")).to_contain_text("${shelves} stands for a setting")


def test_a_kiosk_with_an_original_that_a_visitor_types_to(page, serve, tmp_path, command, monkeypatch):
    """The original is a deck of our own, in the media store."""
    page.excused += ["net::ERR_", "Failed to load"]
    monkeypatch.setenv("MUSEUM_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    Path("square.f").write_text(
        "    1 FORMAT(I5)\n      ACCEPT 1,N\n      N=N*N\n      PRINT 1,N\n      STOP\n      END\n"
    )
    command("build", "--machine", "ibm1620", "square.f", "--out", "gift.txt")
    assert (
        command(
            "new-exhibit", "gift.txt", "--id", "gift", "--donor", "A club", "--rights", "Shown", stdin=b"   12\n"
        ).status
        == 0
    )
    Path("gift.txt").unlink()
    kiosk = serve("--catalogue", "exhibits.yaml", "--kiosk", "gift")

    page.route("**/bench.js", lambda route: route.abort(), times=1)  # as if the server had stopped in mid-page
    page.goto(f"{kiosk.url}/exhibit/gift")
    await_status(page, "ready")
    run(page, status="waiting")
    for key in ("␣", "␣", "␣", "1", "9", "Backspace", "3", "Return"):
        press(page, key)
    expect(page.locator(".paper")).to_contain_text("169")
    page.get_by_label("Let me type").uncheck()
    await_status(page, "ready")
    run(page, "144")
