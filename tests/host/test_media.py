"""The store of original media, with a deck of our own standing in for a period one."""

import functools
import hashlib
import http.server
import threading
from pathlib import Path

import pytest


@pytest.fixture
def deck(command, write, monkeypatch, tmp_path):
    """Catalogues a deck that a server on loopback has, and gives its checksum."""
    monkeypatch.setenv("MUSEUM_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    command("build", "--machine", "ibm1620", "square.f", "--out", "archive/old/any name.txt")
    checksum = hashlib.sha256(Path("archive/old/any name.txt").read_bytes()).hexdigest()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "archive")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{server.server_port}/old/any%20name.txt"
        entry = "id: old, machine: ibm1620, title: Old, program: old.txt, data: twelve.txt, expect: [contains: '144']"
        write(
            "mine.yaml",
            f"exhibits: [{{{entry}, media: [{{name: old.txt, sha256: {checksum}, rights: Lent., url: '{url}'}}]}}]",
        )
        yield checksum
        server.shutdown()


@pytest.fixture
def museum(command):
    return functools.partial(command, "--catalogue", "mine.yaml")


def test_without_its_media_an_exhibit_is_listed_explained_and_skipped(museum, deck):
    assert "old" in museum("list").out
    refused = museum("run", "old")
    assert refused.status == 2 and "museum --catalogue mine.yaml media fetch old" in refused.err
    verified = museum("verify", "old")
    assert verified.status == 0 and "skipped" in verified.out.split()[0]


def test_add_finds_a_file_by_its_checksum(museum, deck):
    assert museum("media", "add", "square.f").status == 2
    assert museum("media", "add", "archive").out == "Stored old.txt\n"
    assert museum("run", "old").status == 0


def test_a_store_of_format_version_1_opens(museum, deck, write):
    write(f"home/media/v1/{deck}", Path("archive/old/any name.txt").read_bytes())
    assert museum("run", "old").status == 0


def test_fetch_shows_the_rights_and_mends_a_damaged_copy(museum, deck, write):
    write(f"home/media/v1/{deck}", "torn")
    assert museum("run", "old").status == 2
    fetched = museum("media", "fetch", "old")
    assert fetched.status == 0 and "old.txt: Lent." in fetched.err
    assert museum("run", "old").status == 0


def test_a_wrong_or_missing_download_is_not_kept(museum, deck, write):
    write("archive/old/any name.txt", "something else")
    assert "does not have the checksum" in museum("media", "fetch", "old").err
    Path("archive/old/any name.txt").unlink()
    assert "Cannot download" in museum("media", "fetch", "old").err
    assert not [path for path in Path("home").rglob("*") if path.is_file()]
