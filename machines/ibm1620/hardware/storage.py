"""Core as the devices see it: runs of digits, which wrap round its end."""

from collections.abc import Sequence

from machines.ibm1620.hardware.cpu import Cpu


def read_bytes(cpu: Cpu, address: int, count: int) -> bytes:
    core, first = memoryview(cpu.digits), address % cpu.size
    if first + count <= cpu.size:
        return bytes(core[first : first + count])
    rounds = (first + count) // cpu.size + 1
    return (bytes(core[: cpu.size]) * rounds)[first : first + count]


def read(cpu: Cpu, address: int, count: int) -> list[int]:
    return list(read_bytes(cpu, address, count))


def write(cpu: Cpu, address: int, cells: Sequence[int]) -> None:
    core, done = memoryview(cpu.digits).cast("B"), 0
    while done < len(cells):
        first = (address + done) % cpu.size
        run = bytes(cells[done : done + cpu.size - first])
        core[first : first + len(run)] = run
        done += len(run)
