"""The gallery's guards and limits."""

import json
import random
import socket
import time
from typing import get_args

import httpx
import pytest
from starlette.testclient import TestClient

from museum.catalogue import Catalogue
from museum.teaching.tours import lessons
from museum.visit.remote import Command
from museum.web.app import Settings, create_app
from museum.web.runs import Quotas

ENDLESS = {"machine": "ibm1620", "files": [{"name": "loop.f", "text": "    1 GO TO 1\n      END\n"}]}
SMALL = {"exhibit": "ibm1620-cant-add"}


@pytest.fixture
def visitor(server):
    with httpx.Client(base_url=server.url, timeout=120) as client:
        yield client


def gallery(catalogue, **settings):
    return TestClient(create_app(catalogue, Settings(warm=False, **settings)), base_url="http://localhost")


def open_run(client, order=SMALL):
    return "/api/runs/" + client.post("/api/runs", json=order).json()["id"]


def test_only_loopback_names_and_our_own_pages_are_served(visitor, server):
    assert visitor.get("/", headers={"Host": f"localhost:{server.port}"}).status_code == 200
    for host in ("museum.example", f"localhost.example:{server.port}"):
        assert visitor.get("/api/museum", headers={"Host": host}).status_code == 403
    for origin in ("http://museum.example", "null", "http://127.0.0.1:1"):
        assert visitor.post("/api/runs", json=SMALL, headers={"Origin": origin}).status_code == 403
    assert "default-src 'self'" in visitor.get("/").headers["Content-Security-Policy"]


def test_a_classroom_needs_its_token(catalogue):
    with gallery(catalogue, token="our-class") as client:
        client.base_url = "http://teacher.example"
        for path in ("/", "/api/museum", "/static/main.js", "/?token=wrong", "/?token=é"):
            assert client.get(path).status_code == 403
        assert (
            client.get("/tour/ibm1620-tour?step=3&token=our-class").url
            == "http://teacher.example/tour/ibm1620-tour?step=3"
        )
        assert client.get("/api/museum").status_code == 200


def test_a_run_is_its_visitors_alone(visitor, server):
    run = open_run(visitor)
    assert httpx.post(server.url + run, json={"do": "step"}).status_code == 410
    assert httpx.get(f"{server.url}{run}/record/report.json").status_code == 410
    httpx.delete(server.url + run)
    assert visitor.post(run, json={"do": "step"}).json()["step"] == 1


def test_nothing_that_a_visitor_sends_names_a_file_on_the_host(visitor, tmp_path):
    private = tmp_path / "private.csv"
    private.write_text("1,424242\n")
    run = open_run(visitor)
    job = f"arrays:\n  stock: {{file: {private}}}\ntasks:\n  - graph: 1(1)\n    assignment: 1(1)\n"
    for answer in (
        visitor.post(run, json={"do": "obey", "text": f"mount reader {private}"}),
        visitor.post(run, json={"do": "obey", "text": f"load: {private}"}),
        visitor.get(f"{run}/product/{private}"),
        visitor.post(
            "/api/runs", json={"machine": "ural14d", "files": [{"name": f"{tmp_path}/job.yaml", "text": job}]}
        ),
        visitor.get("/static/%2e%2e/app.py"),
    ):
        assert "error" in answer.json() and "424242" not in answer.text


def test_an_endless_program_holds_up_nobody(visitor):
    endless, other = open_run(visitor, ENDLESS), open_run(visitor)
    assert all(visitor.post(endless, json={"do": "run"}).json()["going"] for _ in range(5))
    assert visitor.post(endless, json={"do": "scout"}).json()["ahead"]["step"] > 0
    assert visitor.post(other, json={"do": "step"}).json()["step"] == 1


def test_a_pace_in_machine_time_is_kept(visitor):
    run = open_run(visitor, {"exhibit": "ibm1620-table"})
    while (scene := visitor.post(run, json={"do": "run", "seconds": 30}).json())["seconds"] < 30:
        pass
    assert scene["seconds"] < 31


def test_too_large_an_upload_is_refused(visitor):
    answer = visitor.post(
        "/api/runs", json={"machine": "ibm1620", "files": [{"name": "a.f", "text": "C" * 12_000_000}]}
    )
    assert answer.status_code == 413 and "8 MB" in answer.json()["error"]


def test_runs_are_limited_in_number_and_dropped_when_idle(catalogue):
    with gallery(catalogue, quotas=Quotas(runs_each=2, runs_in_all=3)) as client:
        oldest, *newer = (open_run(client) for _ in range(3))
        assert [client.post(run, json={"do": "look"}).status_code for run in (oldest, *newer)] == [410, 200, 200]
        for expected in (200, 503):
            client.cookies.clear()
            assert client.post("/api/runs", json=SMALL).status_code == expected
    with gallery(catalogue, quotas=Quotas(idle_seconds=0.2)) as client:
        run = open_run(client)
        for _ in range(600):
            time.sleep(0.1 if client.app.state.runs.held else 0)
        assert client.post(run, json={"do": "look"}).status_code == 410


def test_a_build_that_outlasts_its_limit_is_stopped(catalogue):
    with gallery(catalogue, quotas=Quotas(call_seconds=0.001)) as client:
        assert "was stopped after" in client.post("/api/runs", json=SMALL).json()["error"]
        assert not client.app.state.runs.held


def test_a_kiosk_takes_and_gives_no_files(catalogue):
    shown = catalogue.find("ibm1620-cant-add").changed(story="See [this](http://museum.example/).")
    catalogue = Catalogue()
    catalogue.exhibits[shown.id] = shown
    with gallery(catalogue, kiosk=[shown.id]) as client:
        run, file = open_run(client), ENDLESS["files"][0]
        for refused in (
            client.post("/api/runs", json=ENDLESS),
            client.post("/api/runs", json=SMALL | {"data": file}),
            client.post("/api/runs", json={"exhibit": "ibm1620-table"}),
            client.post("/api/runs", json={"tour": "ibm1620-tour", "step": 1}),
            client.post(run, json={"do": "obey", "text": "mount reader loop.f", "file": file}),
            client.get(f"{run}/record/report.json"),
        ):
            assert "error" in refused.json()
        assert client.get("/api/museum").json()["exhibits"][0]["lead_html"] == "<p>See this.</p>\n"


def test_no_tour_sends_its_answers(visitor, catalogue):
    for tour in catalogue.tours.values():
        sent = visitor.get(f"/api/tours/{tour.id}").json()
        assert '"answer' not in json.dumps(sent) and '"explain' not in json.dumps(sent)
        for lesson, step in zip(lessons(tour, catalogue), sent["steps"], strict=True):
            if lesson.entry.exercise:
                given = [step["exercise"]["file"], *visitor.get(f"/api/exhibits/{step['exhibit']}").json()["files"]]
                assert lesson.model_answer().text() not in [file["text"] for file in given]


def test_any_request_gets_an_answer_or_a_reason(visitor):
    chance, run = random.Random(8), open_run(visitor)
    words = [
        "",
        "0",
        "-1",
        "press",
        "set switch1",
        "line",
        "event",
        "START",
        "x@",
        ":",
        "9" * 90,
        "\0",
        "é",
        "start",
        "{",
    ]
    for _ in range(300):
        text, memory = (" ".join(chance.choices(words, k=chance.randint(0, 3))) for _ in range(2))
        look = {
            "pane": chance.choice(["debugger", "memory", "results", "variables", "x"]),
            "memory": memory,
            "printed": -3,
        }
        look["variable"] = text
        do = chance.choice(get_args(Command.model_fields["do"].annotation))
        answer = visitor.post(run, json={"do": do, "text": text, "step": chance.choice([0, 5, 300, -1]), "look": look})
        assert answer.status_code in (200, 400) and "failed" not in answer.json().get("error", ""), (do, text, memory)
    for body in (b"", b"[", b"\xff", b'{"files": [{"name": "a", "base64": "!"}]}', b'{"exhibit": "\\ud800"}'):
        assert "error" in visitor.post("/api/runs", content=body).json()


def test_lamps_glow_for_as_long_as_they_are_lit(visitor):
    """The PC is 1000 and 1002 by turns, so one lamp is always lit, and one half the time."""
    source = ".=1000\nGO: BR NEXT\nNEXT: BR GO\n.END GO\n"
    run = open_run(visitor, {"machine": "pdp11", "files": [{"name": "a.pal", "text": source}]})
    scenes = [visitor.post(run, json={"do": "run", "step": 400 * frame}).json() for frame in range(1, 12)]
    halves = [scene["glow"]["PC"][1] for scene in scenes[1:]]
    assert 0.3 < sum(halves) / len(halves) < 0.7
    assert all(scene["glow"]["PC"][9] == 1 and scene["glow"]["PC"][2] == 0 for scene in scenes[1:])


def test_a_state_has_one_look_everywhere(visitor):
    first, second = (visitor.get(f"/api/exhibits/ural14d-{name}/picture").json() for name in ("graph", "late-deck"))
    assert first["view"]["looks"]["done"] == second["view"]["looks"]["done"] != first["view"]["looks"]["skipped"]


@pytest.mark.parametrize("prefix", ["", "/school/museum"], ids=["taken off", "left on"])
def test_behind_a_proxy_and_under_a_path(catalogue, prefix):
    with gallery(catalogue, token="our-class", public_url="https://school.example/school/museum/") as client:
        entrance = client.get(f"{prefix}/exhibit/ibm1620-table?token=our-class", follow_redirects=False)
        assert entrance.headers["Location"] == "./ibm1620-table"
        assert all("Path=/school/museum/" in cookie for cookie in entrance.headers.get_list("Set-Cookie"))
        headers = {"Cookie": "museum-token=our-class"}
        assert 'src="../static/main.js"' in client.get(f"{prefix}/exhibit/ibm1620-table", headers=headers).text
        for origin, status in (("https://school.example", 200), ("https://other.example", 403)):
            answer = client.post(f"{prefix}/api/runs", json=SMALL, headers=headers | {"Origin": origin})
            assert answer.status_code == status


def test_ctrl_c_in_the_middle_of_a_request_is_no_crash(serve):
    server = serve()
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        heading = ("POST /api/runs HTTP/1.1", "Host: localhost", "Content-Length: 9", "Expect: 100-continue", "", "")
        connection.sendall("\r\n".join(heading).encode())
        answers = connection.makefile("rb")
        assert b"100" in answers.readline()
        server.stop()  # which looks for a traceback
        assert b"The museum is closing." in answers.read()
