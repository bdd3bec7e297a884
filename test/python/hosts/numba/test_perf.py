"""--perf: the map and the dump, read by a reader of our own and by Linux's perf."""

import re
import struct
from pathlib import Path

import pytest
from conftest import JITSCOPE

KERNEL = """
    import ctypes, os, sys, time
    import numpy as np
    from numba import njit

    @njit(cache=True)
    def mix(n):
        state = 1
        for i in range(n):
            state = (state * 31 + i) % 1000003  # slow
        return state

    mix(1)
    start = time.thread_time()
    while time.thread_time() - start < 0.5:
        mix(100_000)
    compiled = mix.overloads[mix.signatures[0]]
    address = compiled.library.get_pointer_to_function(compiled.fndesc.mangled_name)
    print(os.getpid(), address, ctypes.string_at(address, 32).hex())
"""
SLOW_LINE = 1 + KERNEL[: KERNEL.index("# slow")].count("\n")
CODE_LOAD, DEBUG_INFO = 0, 2


@pytest.fixture
def folder(here):
    here.env["JITDUMPDIR"] = str(here.path)
    yield here
    for dump in here.path.glob("jit-*.dump"):
        find_map(dump.stem.removeprefix("jit-")).unlink()


def find_map(pid):
    return Path(f"/tmp/perf-{pid}.map")


def read_map(pid):
    rows = (line.split(" ", 2) for line in find_map(pid).read_text().splitlines())
    return {int(address, 16): (int(size, 16), name) for address, size, name in rows}


def read_dump(path):
    """Return each function's name, code and lines, by address."""
    data = path.read_bytes()
    magic, version, position, _, _, pid = struct.unpack_from("6I", data)
    assert (magic, version, path.name) == (0x4A695444, 1, f"jit-{pid}.dump")
    functions, lines = {}, {}
    while position < len(data):
        kind, size, _ = struct.unpack_from("IIQ", data, position)
        body, position = data[position + 16 : position + size], position + size
        if kind == DEBUG_INFO:
            address, count = struct.unpack_from("QQ", body)
            body = body[16:]
            for _ in range(count):
                line = struct.unpack_from("QII", body)[1]
                file, _, body = body[16:].partition(b"\0")
                lines.setdefault(address, set()).add((Path(file.decode()).name, line))
            assert not body
        else:
            assert kind == CODE_LOAD
            address, code_size = struct.unpack_from("IIQQQ", body)[3:]
            name, _, code = body[40:].partition(b"\0")
            assert len(code) == code_size
            functions[address] = name.decode(), code, lines.get(address)
    return functions


def test_the_files_describe_the_code_that_ran_also_from_the_cache(folder):
    folder.write("script.py", KERNEL)
    for cache in ("miss", "hit"):
        pid, address, start = folder.run("--perf", "script.py").stdout.split()
        assert [row["cache"] for row in folder.rows("compilations")] == [cache]
        dumped = read_dump(folder.path / f"jit-{pid}.dump")
        name, code, lines = dumped[int(address)]
        assert name == "mix(int64)"
        assert code.hex().startswith(start)
        assert ("script.py", SLOW_LINE) in lines
        assert read_map(pid) == {at: (len(code), name) for at, (name, code, _) in dumped.items()}
        assert "mix(int64) [boxing]" in {name for name, _, _ in dumped.values()}
        assert folder.rows("lines")


def test_nothing_is_written_unless_asked_for(folder):
    folder.write("script.py", KERNEL)
    folder.run("--lines", "script.py")
    assert not list(folder.path.glob("jit-*"))


def test_a_forked_child_has_files_of_its_own(folder):
    folder.write(
        "script.py",
        """
        import os
        from numba import njit

        def before(x): return x + 1
        def after(x): return x + 2
        njit(before)(1)
        if child := os.fork():
            os.waitpid(child, 0)
            print(os.getpid(), child)
        else:
            njit(after)(1)
        """,
    )
    parent, child = folder.run("--perf", "script.py").stdout.split()
    names = {pid: {name for _, name in read_map(pid).values()} for pid in (parent, child)}
    assert "before(int64)" in names[parent]
    assert "after(int64)" in names[child] - names[parent]


def test_a_missing_folder_costs_only_the_dump(folder):
    folder.write("script.py", KERNEL)
    pid, address, _ = folder.run("--perf", "script.py", env={"JITDUMPDIR": "absent"}).stdout.split()
    mapped = read_map(pid)
    find_map(pid).unlink()
    assert mapped[int(address)][1] == "mix(int64)"
    [warning] = folder.warnings()
    assert re.search(r"JITDUMPDIR: No such file", warning)


def test_perf_shows_the_name_and_the_line(folder):
    def perf(*arguments, **options):
        return folder.execute(
            "perf", "--buildid-dir", folder.path / "builds", *arguments, **options
        )

    record = ("record", "-k", "mono", "-e", "cpu-clock:u", "-o", "perf.data")
    if (refusal := perf(*record, "true", status=None)).returncode:
        pytest.skip(f"this kernel does not let perf sample: {refusal.stderr}")
    folder.write("script.py", KERNEL)
    perf(*record, JITSCOPE, "run", "--perf", "script.py")
    assert (
        "[.] mix(int64)" in perf("report", "-i", "perf.data", "--stdio", "--sort", "symbol").stdout
    )

    perf("inject", "--jit", "-i", "perf.data", "-o", "jitted.data")
    annotated = perf("annotate", "-i", "jitted.data", "--stdio", "-l", "-s", "mix(int64)").stdout
    assert re.search(r"script.py:\d+", annotated)[0] == f"script.py:{SLOW_LINE}"
    assert "imul" in annotated or "msub" in annotated
