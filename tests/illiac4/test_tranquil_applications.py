"""Whole results of the Tranquil exhibits, against scipy or the analytic answer."""

import re
from pathlib import Path

import numpy as np
import pytest
from scipy import integrate, linalg, optimize

import museum
from machines.illiac4.formats.mps import read_programme
from museum.model import File, SourceError
from museum.teaching.tours import verify_tour

PROGRAMS = Path(__file__).parents[2] / "programs" / "illiac4"


def ran(name, **arguments):
    run = museum.open("illiac4-" + name, **arguments)
    report = run.run()
    assert report["status"] == "finished", report["message"]
    return run


def after(words, run):
    return float(re.search(re.escape(words) + r" (\S+)", run.output)[1])


def test_the_tour_holds(catalogue):
    assert verify_tour(catalogue.find_tour("tranquil-tour"), catalogue) == ("passed", [])


@pytest.mark.parametrize(("name", "result"), [("cholesky", "S"), ("sor", "U")])
def test_tranquil_takes_at_most_twice_the_clocks_of_glypnir_for_the_same_result(name, result):
    tranquil, glypnir = ran(name + "-tranquil"), ran(name)
    assert np.abs(tranquil.value(result) - glypnir.value(result)).max() < 1e-8 / (1 - np.cos(np.pi / 63))
    assert tranquil.machine.computing_clocks() <= 2 * glypnir.machine.computing_clocks()
    assert tranquil.machine.clocks() <= 2 * glypnir.machine.clocks()


def test_kalman_agrees_with_the_matrix_form_and_costs_what_its_story_says():
    lines = (PROGRAMS / "kalman" / "returns.dat").read_text().splitlines()
    noise, first, *scans = np.array([x for line in lines if line[0] != "%" for x in line.split()], float).reshape(
        -1, 128
    )
    step, run = np.array([[1, 1], [0, 1]]), ran("kalman-tranquil")
    for target in range(128):
        state, spread = np.array([first[target], 0]), np.diag([noise[target], 1e4])
        for scan in scans:
            state, spread = step @ state, step @ spread @ step.T + np.diag([0, 0.01])
            gain = spread[:, 0] / (spread[0, 0] + noise[target])
            state, spread = state + gain * (scan[target] - state[0]), spread - np.outer(gain, spread[0])
        # The first variance cancels four digits, of ranges near 1E4 that are good to 2^-48.
        assert run.value(f"V[{target + 1}]") == pytest.approx(state[1], abs=1e8 * 2.0**-48)
    assert 3 < run.machine.computing_clocks() / ran("kalman").machine.computing_clocks() < 4


def as_mps(cost, matrix, kinds, sides, ranges, bounds, sense="MIN"):
    lines = [
        "NAME T",
        "OBJSENSE",
        f"  {sense}",
        "ROWS",
        " N OBJ",
        *(f" {kind} R{i}" for i, kind in enumerate(kinds)),
        "COLUMNS",
    ]
    for j, column in enumerate(matrix.T):
        lines += [f" C{j} OBJ {cost[j]}", *(f" C{j} R{i} {x}" for i, x in enumerate(column) if x)]
    lines += ["RHS", " B OBJ -7", *(f" B R{i} {x}" for i, x in enumerate(sides))]
    lines += ["RANGES", *(f" R{i} {x}" for i, x in ranges.items()), "BOUNDS"]
    for j, (low, high) in enumerate(bounds):
        lines.append(f" MI B C{j}" if low == -np.inf else f" LO B C{j} {low}")
        lines.append(f" PL B C{j}" if high == np.inf else f" UP B C{j} {high}")
    return File("t.mps", "\n".join([*lines, "ENDATA"]).encode())


@pytest.mark.parametrize(("seed", "rows", "columns"), [(0, 3, 4), (3, 64, 128), (5, 30, 12)])
def test_the_simplex_method_agrees_with_scipy_on_random_programmes(seed, rows, columns):
    chance = np.random.default_rng(seed)
    matrix = chance.integers(-5, 6, (rows, columns)) * (chance.random((rows, columns)) < 0.4)
    cost, kinds = chance.integers(-9, 10, columns), chance.choice(list("LLGGE"), rows)
    bounds = [
        [(0, 9), (-3, 4), (0, 9), (0, np.inf), (-np.inf, 5), (-np.inf, np.inf)][n]
        for n in chance.integers(0, 6 if rows > columns else 3, columns)
    ]
    sides = matrix @ chance.integers(0, 3, columns) + (kinds == "L") * chance.integers(0, 3, rows)  # often degenerate
    ranges = dict.fromkeys(range(0, rows, 5), 6)
    low, high = np.where(kinds == "L", -np.inf, sides), np.where(kinds == "G", np.inf, sides)
    for row in ranges:
        low[row], high[row] = (sides[row] - 6, sides[row]) if kinds[row] == "L" else (sides[row], sides[row] + 6)
    sign = (-1) ** seed
    best = optimize.milp(sign * cost, constraints=(matrix, low, high), bounds=tuple(np.transpose(bounds)))
    run = ran("simplex", data=as_mps(cost, matrix, kinds, sides, ranges, bounds, "MIN" if sign > 0 else "MAX"))
    x = run.value("X")[:columns]
    assert after("OPTIMUM", run) == pytest.approx(sign * best.fun + 7, abs=1e-6) == cost @ x + 7
    assert (low - 1e-7 <= matrix @ x).all() and (matrix @ x <= high + 1e-7).all()


def test_the_simplex_exhibit_agrees_with_scipy_and_multiple_pricing_saves_passes():
    run = ran("simplex")
    rows = (run.value("A"), -run.value("HIGH")[128:], -run.value("LOW")[128:])
    best = optimize.milp(run.value("GIVEN"), constraints=rows, bounds=(run.value("LOW")[:128], run.value("HIGH")[:128]))
    assert after("OPTIMUM", run) == pytest.approx(best.fun, abs=1e-6) and after("REINVERSIONS", run) > 1
    assert after("PRICINGS", run) < after("PRICINGS", ran("simplex", candidates=1))


@pytest.mark.parametrize(("seed", "verdict"), [(4, "INFEASIBLE:"), (1, "OPTIMUM"), (5, "UNBOUNDED:")])
def test_the_simplex_method_gets_through_a_degenerate_programme(seed, verdict):
    """All the constraints but the first pass through the origin."""
    chance = np.random.default_rng(seed)
    matrix = chance.integers(-9, 10, (50, 60)) * (chance.random((50, 60)) < 0.5)
    matrix[0] = abs(matrix[0])
    cost, sides = chance.integers(-9, 10, 60), np.array([50] + [0] * 49)
    kinds = np.array(["G", *chance.choice(list("LLLGE"), 49)])
    rows = (matrix, np.where(kinds == "L", -np.inf, sides), np.where(kinds == "G", np.inf, sides))
    bounds = [(0, 5 if verdict == "OPTIMUM" else np.inf)] * 60
    best = optimize.milp(cost, constraints=rows, bounds=tuple(np.transpose(bounds)), options={"presolve": False})
    run = ran("simplex", data=as_mps(cost, matrix, kinds, sides, {}, bounds))
    assert run.output.split()[0] == verdict == {0: "OPTIMUM", 2: "INFEASIBLE:", 3: "UNBOUNDED:"}[best.status]
    assert run.value("WIDENED") or run.value("MARGIN") < 9e-7
    if verdict == "OPTIMUM":
        assert after("OPTIMUM", run) == pytest.approx(best.fun + 7, abs=1e-6)


SMALL = "NAME\nROWS\n N Z\n G R\nCOLUMNS\n X Z 1 R 1\nRHS\n B R 2\nBOUNDS\nENDATA\n"


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("Z 1", "Z -1", "UNBOUNDED"),
        ("ENDATA", " UP B X 1\nENDATA", "INFEASIBLE"),
        ("ENDATA", " LO B X 4\n UP B X 3\nENDATA", "INFEASIBLE"),
    ],
)
def test_a_programme_with_no_optimum_is_answered_and_is_no_fault(old, new, verdict):
    report = museum.run("illiac4-simplex", data=File("t.mps", SMALL.replace(old, new).encode()))
    assert report.status == "finished" and report.output.startswith(verdict)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("ENDATA", "", "before its ENDATA"),
        ("R 2", "Q 2", "no row Q"),
        ("R 2", "R 2,5", "'2,5' is not a number"),
        ("ENDATA", " BV B X\nENDATA", "whole numbers"),
        ("ENDATA", " UP B X -1\nENDATA", "negative upper bound"),
        ("BOUNDS", " C R 3", "two sets"),
        ("BOUNDS", "QUADOBJ", "Expected a section"),
        (" G R\n", "".join(f" G R{n}\n" for n in range(65)), "at most 64 rows"),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_mps_file_is_refused(old, new, cause):
    with pytest.raises(SourceError, match=cause):
        read_programme(File("t.mps", SMALL.replace(old, new).encode()))


@pytest.mark.parametrize(
    ("changes", "optimum"),
    [
        ({" B R 2": " *RHS* R 2 $ a comment"}, 2),
        ({"NAME": "*SENSE:Maximize\nNAME", "ENDATA": " UP B X 5\nENDATA"}, 5),
        ({"Z 1 R 1": "Z -1E-12 R 1", "ENDATA": " UP B X 5\nENDATA"}, -5e-12),
        ({"R 1\n": "R 1E-12\n", "R 2": "R 3E-12"}, 3),
    ],
)
def test_mps_as_other_programs_write_it_and_with_small_numbers(changes, optimum):
    text = SMALL
    for old, new in changes.items():
        text = text.replace(old, new)
    assert after("OPTIMUM", ran("simplex", data=File("t.mps", text.encode()))) == optimum


def test_both_ways_of_storing_particles_follow_the_cold_plasma():
    run = ran("particles")
    places = np.sort(run.value("X")[np.arange(32)[:, None] < run.value("COUNT")])
    rest = (np.arange(504) + 0.5) / 8
    # A particle feels its cell's mean field, so it errs by up to the change of displacement across a cell.
    assert np.abs(places - (rest - 12 * np.sin(np.pi * rest / 63))).max() < 2 * 12 * np.pi / 63
    assert after("EVENLY: SHIFT", run) == pytest.approx(after("CELLS: SHIFT", run), abs=1e-6)


def test_the_vortex_stays_and_its_tracers_turn_at_its_speed():
    run, h = ran("vortex"), 10 / 63
    x, y = np.meshgrid(*[h * (np.arange(64) - 31.5)] * 2, indexing="ij")

    def spin(square):
        return 2.5 / np.pi * np.exp((1 - square) / 2)

    assert np.abs(run.value("U[1]") - (1 - spin(x * x + y * y) ** 2 / 7) ** 2.5).max() < h * h
    start = 0.6 * h * (np.arange(1, 65) - 32.5)
    ends = h * (run.value("X") - 31.5 + 1j * (run.value("Y") - 31.5))
    assert np.abs(ends - start * np.exp(2j * spin(start**2))).max() < 2 * h * h  # for two units of time


def test_the_collision_integral_is_the_rate_of_the_exact_solution():
    run = ran("boltzmann")
    v, rate, spread, shell = (run.value(name) for name in ("V", "RATE", "SPREAD", "SHELL"))

    def density(k):
        return np.exp(-v * v / (2 * k)) * ((5 * k - 3) * k + (1 - k) * v * v) / (2 * k * k * (2 * np.pi * k) ** 1.5)

    exact = (density(0.6 + 1e-6) - density(0.6 - 1e-6)) / 2e-6 * (1 - 0.6) / 6
    errors = (rate - exact) / spread
    assert np.abs(errors).max() < 4 and 0.7 < errors.std() < 1.3 and np.median(spread / np.abs(exact)) < 0.1
    assert abs(shell @ rate) < 1e-12 and abs(shell @ (rate * v * v)) < 1e-12


def test_the_pathway_agrees_with_scipy():
    steps = np.arange(1, 65)

    def rates(_, s):
        return -np.diff([1 / (1 + 16 * s[-1] ** 2), *((2 + steps % 3) * s / (1 + steps % 5 / 4 + s))])

    exact = integrate.solve_ivp(rates, (0, 200), np.zeros(64), "DOP853", rtol=1e-10, atol=1e-12).y[:, -1]
    assert np.abs(ran("metabolism").value("S") - exact).max() < 0.05**4


@pytest.mark.parametrize(("protons", "nucleons"), [(82, 208), (20, 40)])
def test_the_muons_energy_agrees_with_scipy(protons, nucleons):
    charge, radius = protons / 137.036, 1.2 * nucleons ** (1 / 3) / 1.8676

    def mismatch(binding):
        def turning(r, angle):  # of the vector (G, F), so this shares no equation with the exhibit
            potential = -charge * (3 - (r / radius) ** 2) / (2 * radius) if r < radius else -charge / r
            return -np.sin(2 * angle) / r + binding + potential - 2 * np.sin(angle) ** 2

        starts = ((1e-6, 0), (40 / charge, -np.arctan(np.sqrt(binding / (2 - binding)))))
        inner, outer = (
            integrate.solve_ivp(turning, (r, radius), [a], "DOP853", rtol=1e-11, atol=1e-13) for r, a in starts
        )
        return inner.y[0, -1] - outer.y[0, -1]

    exact = 105.658 * optimize.brentq(mismatch, charge**2 / 8, charge**2, xtol=1e-12)
    found = after("IN MEV", ran("muon", protons=protons, nucleons=nucleons))
    assert found == pytest.approx(exact, rel=(np.log(1000) / 200) ** 4)


@pytest.mark.parametrize("anchor", [0, 1, -0.05])
def test_the_growth_of_errors_is_the_matrix_exponential(anchor):
    springs = np.eye(32, k=1) + np.eye(32, k=-1) - np.diag([1 + anchor, *[2] * 30, 1])
    exact = linalg.expm(128 * np.block([[0 * springs, np.eye(32)], [springs, 0 * springs]]))
    assert (
        np.abs(ran("errors", anchor=anchor).value("GROWTH") - exact).max() < 1024 * 64 * 2.0**-48 * np.abs(exact).max()
    )


def test_the_ring_has_the_logarithm_at_just_its_own_points():
    squares = np.add.outer(*[np.arange(-22, 23) ** 2] * 2)
    exact = np.where((squares > 36) & (squares <= 400), np.log(np.maximum(squares, 1)) / 2, 0)
    assert np.abs(np.reshape(ran("region").view("mesh")["values"], (45, 45)) - exact).max() < 0.005


def test_reordering_saves_turns_of_the_disc_and_changes_no_result():
    ordered, written = ran("files"), ran("files", order="")
    gaps = np.subtract.outer(np.arange(64), np.arange(64))
    assert ordered.output == written.output and np.array_equal(ordered.value("E"), (20 + gaps) @ (10 + gaps))
    assert written.machine.clocks() - ordered.machine.clocks() == 3 * ordered.machine.disc.turn_clocks
