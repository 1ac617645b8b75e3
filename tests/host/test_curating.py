import json
import random
import shutil
from pathlib import Path

import jsonschema
import pytest
import yaml

import museum
from museum.catalogue import Catalogue
from museum.debugger import recording

ROOT = Path(__file__).parents[2]
PROGRAMS = ROOT / "programs"
GREETING = PROGRAMS / "pdp11/bootstrap/greeting.pal"
OBJECTS = {
    "deck.txt": ("ibm1620", "ibm1620/table/table.f"),
    "tape.ptap": ("pdp11", "pdp11/threads/roots.for"),
    "module.i4o": ("illiac4", "illiac4/sum/sum.ask"),
    "saved.exe": ("dec10", "dec10/bytes/bytes.mac"),
    "module.rel": ("dec10", "dec10/bytes/bytes.mac"),
}


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MUSEUM_HOME", str(tmp_path / "home"))


@pytest.fixture
def built(command):
    def build(name):
        machine, source = OBJECTS[name]
        assert command("build", "--machine", machine, PROGRAMS / source, "--out", name).status == 0
        return Path(name)

    return build


@pytest.fixture
def inspect(command):
    def run(path):
        result = command("inspect", "--json", path)
        (found,) = json.loads(result.out)
        assert result.status == bool(found["problems"])
        return found

    return run


@pytest.mark.parametrize("name", OBJECTS)
def test_an_object_file_is_known_with_its_sections_and_so_is_one_cut_short(built, inspect, name):
    found = inspect(path := built(name))
    assert (found["machine"], found["role"], found["problems"]) == (OBJECTS[name][0], "object", [])
    assert found["sections"]
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 5])
    found = inspect(path)
    assert found["machine"] == OBJECTS[name][0] and found["problems"]


@pytest.mark.parametrize(
    ("file", "role"),
    [
        ("ibm1620/table/table.f", "source"),
        ("ibm1620/long-numbers/e.sps", "source"),
        ("ibm1620/least-squares/spring.dat", "data"),
        ("pdp11/threads/roots.for", "source"),
        ("illiac4/job/bytes.job", "source"),
        ("dec10/bytes/bytes.mac", "source"),
        ("dec10/swapping/sieve.mac", "source"),
        ("ural14d/graph/graph.yaml", "source"),
        ("ural14d/plan/prices.csv", "data"),
    ],
)
def test_source_and_data_are_known_as_windows_saves_them(inspect, file, role):
    path = Path(Path(file).name.upper())
    path.write_text((PROGRAMS / file).read_text("utf-8"), "utf-16", newline="\r\n")
    found = inspect(path)
    assert (found["machine"], found["role"], found["problems"]) == (file.split("/")[0], role, [])


def test_a_shared_suffix_goes_to_the_machine_that_reads_it_best(inspect):
    Path("eleven.mac").write_text(GREETING.read_text() + "\n")
    assert inspect("eleven.mac")["machine"] == "pdp11"
    Path("ten.mac").write_text((PROGRAMS / "dec10/bytes/bytes.mac").read_text().replace("SOJG", "SOJQ"))
    found = inspect("ten.mac")
    assert found["machine"] == "dec10" and "SOJQ" in found["problems"][0]


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda cards: [*cards[:99], cards[100], cards[99], *cards[101:]], "card 101 is out of order"),
        (lambda cards: cards[:99] + cards[100:], "before card 100"),
        (lambda cards: cards[:100] + cards[99:], "card 101 repeats"),
        (lambda cards: [*cards[:99], "~" + cards[99][1:], *cards[100:]], "card 100 is damaged: column 1"),
        (lambda cards: [*cards[:99], cards[99][:30], *cards[100:]], "card 100 has no sequence number"),
    ],
)
def test_a_spoilt_card_is_named(built, inspect, spoil, named):
    deck = built("deck.txt")
    deck.write_text("\n".join(spoil(deck.read_text().splitlines())))
    (problem,) = inspect(deck)["problems"]
    assert named in problem


@pytest.mark.parametrize("name", ["tic.txt", "sps.txt", "gotran.txt", "pdq.txt", "pdq-fixed.txt", "base.txt"])
def test_a_sound_period_deck_is_an_object_deck_without_problems(original, inspect, monkeypatch, tmp_path, name):
    monkeypatch.undo()  # back to the user's own media store
    (tmp_path / name).write_bytes(original(name).data)
    found = inspect(tmp_path / name)
    assert (found["machine"], found["role"], found["problems"]) == ("ibm1620", "object", [])


def test_a_spoilt_block_is_named_whatever_the_tape_is_called(built, inspect):
    frames = bytearray(built("tape.ptap").read_bytes())
    frames[frames.index(b"\1\0") + 8] ^= 4
    Path("DONATED.001").write_bytes(frames)
    (problem,) = inspect("DONATED.001")["problems"]
    assert "block 1" in problem.lower() and "checksum" in problem


@pytest.mark.parametrize("name", OBJECTS)
def test_a_mangled_object_file_is_described_without_a_failure(command, built, name):
    chance, sound = random.Random(name), built(name).read_bytes()
    for _ in range(15):
        place = chance.randrange(len(sound))
        Path(name).write_bytes(sound[:place] + chance.randbytes(3) + sound[place + chance.choice((0, 3, 200, 10**6)) :])
        result = command("inspect", name)
        assert result.out.startswith(name) and result.err == ""


def test_an_unknown_file_does_not_hide_the_others(command):
    Path("photo.jpg").write_bytes(b"\xff\xd8\xff\0" * 50)
    result = command("inspect", "photo.jpg", "lost.txt", GREETING)
    assert result.status == 2 and "PAL-11" in result.out
    assert "photo.jpg is not" in result.err and "no file lost.txt" in result.err


def entry_in(path="exhibits.yaml"):
    return yaml.safe_load(Path(path).read_bytes())["exhibits"][-1]


def verifies(command, exhibit, path="exhibits.yaml"):
    return command("--catalogue", path, "verify", exhibit).out.startswith("passed")


@pytest.mark.parametrize("name", ["deck.txt", "tape.ptap", "module.i4o", "saved.exe"])
def test_a_donated_original_runs_from_the_store_alone(command, built, name):
    result = command("new-exhibit", built(name), "--id", "gift", "--donor", "A school: 1975", "--rights", "On loan")
    assert result.status == 0, result.err
    (media,) = entry_in()["media"]
    assert (media["donor"], media["rights"], "url" in media) == ("A school: 1975", "On loan", False)
    Path(name).rename("elsewhere")
    assert verifies(command, "gift")
    shutil.rmtree("home")
    assert command("--catalogue", "exhibits.yaml", "verify", "gift").out.startswith("skipped")
    assert command("--catalogue", "exhibits.yaml", "media", "add", "elsewhere").status == 0
    assert verifies(command, "gift")


def test_an_original_is_kept_with_the_files_that_it_names(command):
    shutil.copytree(PROGRAMS / "ural14d/plan", "box")
    result = command("new-exhibit", "box/plan.yaml", "--id", "gift", "--donor", "D", "--rights", "R")
    assert result.status == 0, result.err
    shutil.rmtree("box")
    assert verifies(command, "gift")


ASKING = "    1 FORMAT(I4)\n      ACCEPT 1,N\n      N=N*N\n      PRINT 1,N\n      STOP\n      END\n"


def test_what_was_typed_is_recorded_and_the_output_is_a_check_that_can_fail(command):
    Path("square.f").write_text(ASKING)
    result = command("--catalogue", "shelf/mine.yaml", "new-exhibit", "square.f", stdin=b"  12\r\n")
    assert result.status == 0, result.err
    assert {"type": "  12\n"} in entry_in("shelf/mine.yaml")["operator"]
    assert " \n" not in Path("shelf/mine.yaml").read_text()
    assert verifies(command, "ibm1620-square", "shelf/mine.yaml")
    Path("square.f").write_text(ASKING.replace("N*N", "N+N"))
    assert not verifies(command, "ibm1620-square", "shelf/mine.yaml")


OLD = "- id: old   # café\n  machine: pdp11\n  title: 'NO'\n  story: |\n    # A heading\n"
INDENTED = "".join("    " + line for line in OLD.splitlines(keepends=True))


@pytest.mark.parametrize(
    ("head", "tail"),
    [
        ("", ""),
        ("# yaml-language-server: $schema=museum.json", ""),
        ("---\nversion: 1\n", "...\n# the end\n"),
        ("version: 1\nexhibits:\n", "tours: []\n"),
        (f"exhibits:\n{OLD}", "\n# Lessons\ntours: []"),
        (f"version: 1\nexhibits:  # mine\n\n{INDENTED}\n# the end", ""),
        (f"  exhibits:\n{INDENTED}", "  # Format\n  version: 1\n"),
    ],
)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("latin-1", "\n")])
def test_the_rest_of_the_catalogue_is_left_as_it_was(command, head, tail, encoding, newline):
    path = Path("exhibits.yaml")
    path.write_text(head + tail, encoding, newline=newline)
    result = command("new-exhibit", GREETING)
    assert result.status == 0, result.err
    text = path.read_bytes().decode(encoding)
    assert text.startswith(head.replace("\n", newline)) and text.endswith(tail.replace("\n", newline))
    assert "\n" not in head or text.count("\n") == text.count(newline)
    catalogue = Catalogue([path])
    assert catalogue.problems == [] and "pdp11-greeting" in catalogue.exhibits
    assert "old" not in head or catalogue.find("old").entry.story == "# A heading\n"


@pytest.mark.parametrize(
    ("catalogue", "options", "cause"),
    [
        ("exhibits: [{id: a, machine: pdp11, title: A}]\n", (), "with a dash"),
        ('{\n"exhibits": []\n}\n', (), "not as JSON"),
        ("exhibits:\n\t- id: a\n", (), "not valid YAML"),
        ("a shopping list\n", (), "A catalogue is a mapping"),
        ("version: 1\n", ("--id", "pdp11-threads"), "already an entry"),
        ("version: 1\n", ("--id", "my tape"), "cannot be an id"),
        ("version: 1\n", ("--donor", "D"), "both --donor and --rights"),
        ("version: 1\n", ("--max-instructions", "3"), "did not end well"),
    ],
)
def test_nothing_is_written_when_something_is_wrong(command, catalogue, options, cause):
    Path("exhibits.yaml").write_text(catalogue)
    result = command("new-exhibit", GREETING, *options)
    assert result.status != 0 and cause in result.err
    assert [path.read_text() for path in Path().iterdir()] == [catalogue]


def replayed(steps, **entry):
    entry = {"id": "again", "title": "Again", **entry}
    Path("again.yaml").write_text(recording.to_yaml({"exhibits": [entry | steps]}), "utf-8")
    return museum.run("again", catalogue="again.yaml")


@pytest.mark.parametrize(
    "exhibit_id", ["ibm1620-nim", "ibm1620-object-deck", "pdp11-bootstrap", "dec10-monitor", "ural14d-late-deck"]
)
def test_a_recorded_run_repeats_exactly(command, catalogue, exhibit_id):
    first = json.loads(command("run", exhibit_id, "--json", "--record", "steps.yaml").out)
    exhibit = catalogue.find(exhibit_id)
    entry = {key: exhibit.entry.as_json()[key] for key in ("machine", "options", "parameters")}
    entry["program"] = [str(exhibit.folder / path) for path in exhibit.entry.program]
    again = replayed(yaml.safe_load(Path("steps.yaml").read_bytes()), **entry)
    assert again["status"] == "finished"
    assert (again["output"], again["metrics"]["instructions"]) == (first["output"], first["metrics"]["instructions"])


def test_steps_given_in_the_debugger_are_recorded_without_those_undone(command):
    Path("count.pal").write_text(".=1000\nGO: INC R0\n INC R0\n ADD N,R0\n HALT\nN: 0\n .END GO\n")
    typed = b"step\ndeposit N 5\nstep\nset R0 70\nback 2\nstep\ndeposit N 100\ncontinue\nrecord steps.yaml\n"
    assert command("debug", "--machine", "pdp11", "count.pal", stdin=typed).status == 0
    steps = yaml.safe_load(Path("steps.yaml").read_bytes())
    report = replayed(steps, machine="pdp11", program="count.pal", expect=[{"register": "R0", "equals": "102"}])
    assert report.passed, (steps, report["checks"])


@pytest.fixture
def validator(command):
    schema = json.loads(command("schema").out)
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


def as_an_editor_reads(text):
    return json.loads(json.dumps(yaml.safe_load(text)))


def test_every_catalogue_that_ships_fits_the_schema(validator, catalogue):
    for path in [*catalogue.files, *ROOT.glob("examples/*/*.yaml"), *ROOT.glob("examples/*/*/catalogue.yaml")]:
        faults = validator.iter_errors(as_an_editor_reads(path.read_bytes()))
        assert [f"{path.name} {fault.json_path}: {fault.message}" for fault in faults] == []


@pytest.mark.parametrize(
    "keys",
    ["titel: T", "year: last", "provenance: genuine", "operator: [{wait: ever}]", "media: [{name: a}]", "expect: [3]"],
)
def test_the_schema_refuses_a_mistake(validator, keys):
    text = "exhibits: [{id: a, machine: pdp11, title: A, %s}]"
    assert validator.is_valid(as_an_editor_reads(text % "year: 1970"))
    assert not validator.is_valid(as_an_editor_reads(text % keys))
