"""How long the commands take to answer, with the cache empty and full, here and in the last release.

Each of the two is installed afresh with pip, as a visitor would install it.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Iterator
from pathlib import Path

RELEASE = "85137d2"  # 0.1.0
ROOT = Path(__file__).parents[1]
COLD_ROUNDS, WARM_ROUNDS = 3, 15
COMMANDS = (
    "list",
    "run ibm1620-table",
    "run pdp11-dif11",
    "run pdp11-dif11 --set overlays=cached",  # a changed exhibit is built every time
    "run illiac4-adi",
    "run dec10-queue",
    "run ural14d-plan",
)


# A process counts its parent's memory as its own, so this small parent stands between.
_WEIGHING = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def _plain_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "MUSEUM"))}


def _install(source: Path, folder: Path) -> Path:
    """Gives the `museum` command."""
    venv.create(folder, with_pip=True)
    subprocess.run([folder / "bin/pip", "install", "-qq", source], env=_plain_environment(), check=True)
    return folder / "bin/museum"


def _check_out_release(folder: Path) -> Path:
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, folder], check=True)
    subprocess.run(["git", "checkout", "--quiet", RELEASE], cwd=folder, check=True)
    return folder


def _output(command: list[str | Path], cache: Path) -> bytes:
    environment = _plain_environment() | {"MUSEUM_CACHE": str(cache)}
    return subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=True).stdout


def _seconds(museum: Path, command: str, cache: Path) -> float:
    began = time.perf_counter()
    _output([museum, *command.split()], cache)
    return time.perf_counter() - began


def _megabytes(museum: Path, command: str, cache: Path) -> float:
    return int(_output([sys.executable, "-c", _WEIGHING, museum, *command.split()], cache)) / 1024


def _side_by_side(museums: list[Path], command: str, caches: list[Path]) -> str:
    """The median for each museum, of a round with each cache. They take turns, so both meet the same host."""
    rounds = [[_seconds(museum, command, cache) for museum in museums] for cache in caches]
    now, then = map(statistics.median, zip(*rounds, strict=True))
    return f"{now:.2f} | {then:.2f} | {now / then:.2f}"


def figures() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        museums = [_install(ROOT, folder / "now"), _install(_check_out_release(folder / "source"), folder / "then")]
        yield "| Command | The first time, s | In 0.1.0 | Ratio | Later, s | In 0.1.0 | Ratio | Later, MB |"
        yield "|---" * 8 + "|"
        for command in COMMANDS:
            caches = [folder / f"{command} {number}" for number in range(COLD_ROUNDS)]
            first = _side_by_side(museums, command, caches)
            later = _side_by_side(museums, command, caches[:1] * WARM_ROUNDS)
            yield f"| `museum {command}` | {first} | {later} | {_megabytes(museums[0], command, caches[0]):.0f} |"
