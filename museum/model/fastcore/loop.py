"""Runs a processor's loop as plain Python or, from the same source, as machine code.

The object code is cached by content. With a cold cache a run begins as Python, and is compiled only if it lasts.
`MUSEUM_ENGINE=python` or `compiled` forces either way. If a core cannot be compiled, it goes on as Python.

Compiled code has no bounds checks, wraps at 64 bits and cannot allocate: see docs/fast-cores.md.
"""

import contextlib
import ctypes
import functools
import os
import sys
import threading
import time
import types
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from museum.model.fastcore.core import CASES, INLINED, Core
from museum.model.fastcore.tables import ConstantTable
from museum.model.state import structure_fields
from museum.storage import cache

C = TypeVar("C", bound=Core)

PYTHON_SECONDS_WARM = 0.002  # loading cached code costs ten times that, but few runs end in between
PYTHON_SECONDS_COLD = 0.2
PYTHON_SECONDS_PATIENT = 40.0
_PYTHON_SLICE = 500
_SWITCH_SECONDS = 0.0002  # a thread waits so long for the interpreter after each call of LLVM
ENTRY = "museum_core_loop"
_PROTOTYPE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)
_WEB_TRIPLE = "wasm32-unknown-emscripten"
_WEB_FEATURES = "+simd128,+sign-ext,+bulk-memory,+mutable-globals,+nontrapping-fptoint"
_COMPILING = "Compiling the processor (only this once)"
_ENGINE = os.environ.get("MUSEUM_ENGINE", "")
_forced: ContextVar[str] = ContextVar("engine", default=_ENGINE)
_compiler_lock = threading.Lock()
LOOPS: "list[FastLoop[Any]]" = []  # of every machine that has been imported


@contextlib.contextmanager
def engine(choice: Literal["python", "compiled", "patient"]) -> Iterator[None]:
    """Force every fast core one way, to compare the two. A patient one expects another process to compile it."""
    token = _forced.set(choice)
    try:
        yield
    finally:
        _forced.reset(token)


class FastLoop(Generic[C]):
    """Calls `loop(core)`, a `@cold` function that runs to the core's step limit or deadline and returns a reason.

    The reason 0 means only that one of those was reached. Make one `FastLoop` for each loop, at module level.
    An `optional` one is for equipment that most programs do without, so a first run does not compile it ahead.
    """

    def __init__(self, loop: Callable[[C], int], structure: type[C], *, optional: bool = False) -> None:
        self.optional = optional
        self.loop = loop
        self.structure = structure
        self._name = loop.__module__
        self._python_seconds = 0.0
        self._patience = PYTHON_SECONDS_WARM
        self._native: Any = None
        self._jit: Any = None
        self._has_failed = False
        LOOPS.append(self)

    def __call__(self, core: C) -> int:
        forced = _forced.get()
        if forced == "python":
            return self.loop(core)
        if forced == "compiled" and self._native is None:
            self._load()
        while self._native is None:
            if self._has_failed:
                return self.loop(core)
            if self._worth_compiling():
                self.compile()
                continue
            limit, began = core.step_limit, time.perf_counter()
            core.step_limit = end = min(limit, core.steps + _PYTHON_SLICE)
            reason = self.loop(core)
            core.step_limit = limit
            self._python_seconds += time.perf_counter() - began
            if reason or core.steps < end or end == limit:
                return reason
        return int(self._native(ctypes.addressof(core)))

    def _worth_compiling(self) -> bool:
        if self._python_seconds <= self._patience:
            return False
        self._patience += PYTHON_SECONDS_COLD
        longest = PYTHON_SECONDS_PATIENT if _forced.get() == "patient" else PYTHON_SECONDS_COLD
        return self._python_seconds > longest or (not is_compiling() and self.is_cached())

    def is_cached(self) -> bool:
        with _setting_up(), self._or_python():
            return bool(cache.shipped(self._name)) or cache.lookup(self._name, self._native_key) is not None
        return False

    def compile(self) -> None:
        """Load the machine code, compiling it first if it is not in the cache."""
        if not self._has_failed:
            with self._or_python():
                self._load()

    @contextlib.contextmanager
    def _or_python(self) -> Iterator[None]:
        """LLVM can be missing or broken, or a core can use more than the compiler knows. Neither need stop a run."""
        try:
            yield
        except Exception as error:
            is_the_first = not any(loop._has_failed for loop in (self, *LOOPS))
            self._has_failed = True  # before printing, which would let another thread say it too
            if is_the_first:
                cause = f"{type(error).__name__}: {str(error).strip()}".splitlines()[0]
                print(f"The processor runs slowly, in Python, for it cannot be compiled. {cause}", file=sys.stderr)

    def _load(self) -> None:
        waiting_for = _COMPILING if is_compiling() else ""
        with _setting_up(), cache.announced(waiting_for), _compiler_lock:
            if self._native is not None:
                return
            if module := cache.shipped(self._name):
                self._native = _PROTOTYPE((ENTRY, ctypes.CDLL(str(module))))
                return
            import llvmlite.binding as llvm

            code = cache.cached_bytes(self._name, self._native_key, self._object_code, _COMPILING)
            self._jit = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())
            self._jit.add_object_file(llvm.ObjectFileRef.from_data(code))
            self._jit.finalize_object()
            self._native = _PROTOTYPE(self._jit.get_function_address(ENTRY))

    @property
    def name(self) -> str:
        return self._name

    def web_assembly(self) -> bytes:
        """The same core as an object file for a browser, which is still to be linked."""
        import llvmlite.binding as llvm

        llvm.initialize_all_targets()
        llvm.initialize_all_asmprinters()
        machine = llvm.Target.from_triple(_WEB_TRIPLE).create_target_machine(features=_WEB_FEATURES, opt=3, reloc="pic")
        activity = "Compiling a processor for the browser"
        return cache.cached_bytes(self._name, self._key(_WEB_TRIPLE), lambda: self._object_code(machine), activity)

    @functools.cached_property
    def _native_key(self) -> bytes:
        return self._key(_host())

    def _key(self, target: str) -> bytes:
        """Everything that the object code depends on."""
        import llvmlite

        layout = [(name, kind.__name__) for name, kind in structure_fields(self.structure)]
        parts = (layout, sys.version, target, llvmlite.__version__, _contents(self.loop))
        return repr(parts).encode() + cache.fingerprint(Path(__file__).parent)

    def _object_code(self, machine: Any = None) -> bytes:
        from museum.model.fastcore.compiler import object_code

        return object_code(self.loop, self.structure, ENTRY, machine or _target_machine())


def _host() -> str:
    import llvmlite.binding as llvm

    return " ".join([llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()])


def loops_of(machine: type) -> list[FastLoop[Any]]:
    """Those in the package of this class."""
    package = machine.__module__.rpartition(".")[0]
    return [loop for loop in LOOPS if loop.loop.__module__.startswith(package)]


def compile_meanwhile(machine: type) -> None:
    """Have another of the host's processors compile this machine's, while the program is being built."""
    if _forced.get() == "python" or is_compiling():
        return
    sys.setswitchinterval(_SWITCH_SECONDS)
    for loop in loops_of(machine):
        if not loop.optional:
            threading.Thread(target=loop.compile, name=_COMPILING).start()


def is_compiling() -> bool:
    """Whether another thread is still at that."""
    others = set(threading.enumerate()) - {threading.current_thread()}
    return any(thread.name == _COMPILING for thread in others)


_setup = threading.local()


def setup_seconds() -> float:
    """The host time that this thread has spent compiling and loading cores, which is no part of any run."""
    return getattr(_setup, "seconds", 0.0)


@contextlib.contextmanager
def _setting_up() -> Iterator[None]:
    began = time.perf_counter()
    try:
        yield
    finally:
        _setup.seconds = setup_seconds() + time.perf_counter() - began


def _target_machine() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    is_x86 = target.name.startswith("x86")
    return target.create_target_machine(
        cpu=llvm.get_host_cpu_name(),
        features=llvm.get_host_cpu_features().flatten() + (",-prefer-256-bit" if is_x86 else ""),  # use AVX-512 whole
        opt=3,
        reloc="static" if is_x86 else "default",
        codemodel="jitdefault",
        jit=True,
    )


def _contents(loop: Callable[..., Any]) -> list[Any]:
    """The bytecode of the marked functions that `loop` can call, and the constants that get frozen into them."""
    functions = [loop]
    content: list[Any] = []
    for function in functions:
        code = function.__code__
        constants = [sorted(value) if isinstance(value, frozenset) else value for value in code.co_consts]
        marks = INLINED[function], CASES.get(function)
        content.append(
            (
                marks,
                code.co_code,
                constants,
                code.co_names,
                code.co_varnames,
                function.__defaults__,
                function.__kwdefaults__,
            )
        )
        values = [function.__globals__[name] for name in code.co_names if name in function.__globals__]
        modules = set()
        for value in values:
            if isinstance(value, types.ModuleType) and value not in modules:
                modules.add(value)
                values += [vars(value)[name] for name in code.co_names if name in vars(value)]
            elif isinstance(value, types.FunctionType):
                if value in INLINED and value not in functions:
                    functions.append(value)
            elif isinstance(value, type):
                content.append(list(getattr(value, "__members__", {}).items()))
            elif isinstance(value, int | float | tuple | bytes | str):
                content.append(value)
            elif isinstance(value, ConstantTable):
                content.append(value.tobytes())
            elif hasattr(value, "tobytes"):
                content.append((value.tobytes(), value.shape, value.dtype.str))
    return content
