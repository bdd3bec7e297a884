"""What one call costs, under jitscope and under its peers."""

import subprocess
from functools import partial

from bench.figures import print_table, print_targets, take_turns
from bench.tools import PROFILED, PROGRAMS, PYTHON, Worker, build, read_rows, under_jitscope

WORKLOADS = {
    "empty": "empty callee",
    "cycle2": "2 callees",
    "cycle8": "8 callees",
    "cycle1000": "1,000 callees",
    "recursion": "recursion, 1,000 deep",
    "threads": "two threads",
}
# Fewer for the slow tools, since uftrace writes every call to disk.
MANY, FEW = 10_000_000, 100_000
TRACERS = ("XRay profiling", "XRay FDR", "uftrace")


def start_native(folder):
    def native(name, *flags, **options):
        return build("Calls.cpp", folder / name, *flags, **options)

    probed = native("probed", *PROFILED, options="include=callee*;include=descend*")
    modes = ("-fxray-modes=xray-profiling", "-fxray-modes=xray-fdr")
    xray = native("xray", "-fxray-instrument", "-fxray-ignore-loops", *modes, "-DWITH_XRAY")
    trace = ["uftrace", "record", "--no-libcall", "--no-event", "-d", folder / "uftrace.data"]
    return {
        "plain": Worker(native("plain")),
        "jitscope": Worker(probed, JITSCOPE_OUTPUT=folder / "native.jitscope"),
        "XRay profiling": Worker(
            xray, "xray-profiling", XRAY_OPTIONS=f"xray_logfile_base={folder}/profiling."
        ),
        "XRay FDR": Worker(xray, "xray-fdr", XRAY_OPTIONS=f"xray_logfile_base={folder}/fdr."),
        "uftrace": Worker(*trace, native("mcount", "-pg")),
    }


def start_numba(folder):
    program = PROGRAMS / "calls.py"
    probed = under_jitscope(folder / "numba.jitscope", "--include=callee*")
    return {
        "plain": Worker(PYTHON, program),
        "jitscope": Worker(*probed, program),
        "objmode timer": Worker(PYTHON, program, "objmode"),
        "cProfile": Worker(PYTHON, program, "cProfile"),
    }


def measure(workers, tools_by_workload, rounds):
    """Return nanoseconds per call, by workload and tool."""

    def time_one_call(workload, tool):
        calls = MANY if tool in ("plain", "jitscope") and workload != "python" else FEW
        return workers[tool].time(workload, calls) / calls

    pairs = [(workload, tool) for workload, tools in tools_by_workload.items() for tool in tools]
    series = take_turns({pair: partial(time_one_call, *pair) for pair in pairs}, rounds)
    times = {
        workload: {tool: series[workload, tool] for tool in tools}
        for workload, tools in tools_by_workload.items()
    }
    for worker in workers.values():
        worker.close()
    return times


def added(times, workload, tool="jitscope"):
    return times[workload][tool] - times[workload]["plain"]


def print_costs(title, times, labels):
    tools = list(dict.fromkeys(tool for row in times.values() for tool in row))[1:]

    def cell(workload, tool):
        if tool not in times[workload]:
            return ""
        cost = added(times, workload, tool)
        return format(cost, ".2f" if cost.median < 10 else ",.0f")

    rows = [
        [label, f"{times[workload]['plain'].median:.2f}", *(cell(workload, tool) for tool in tools)]
        for workload, label in labels.items()
    ]
    print_table(title, ["Workload", "Plain", *tools], rows)


def check_that_all_recorded(folder, rounds):
    """A tool that recorded nothing would look very cheap."""
    for profile in ("native.jitscope", "numba.jitscope"):
        rows = read_rows(folder / profile, "functions")
        calls = sum(row["calls"] for row in rows if row["name"].startswith(("callee", "descend")))
        # The two threads both make the full number.
        assert calls == (len(WORKLOADS) + 1) * (rounds + 1) * MANY, (profile, calls)
    for mode in ("profiling", "fdr"):
        assert any(log.stat().st_size for log in folder.glob(f"{mode}.*")), f"no XRay {mode} log"
    trace = subprocess.check_output(["uftrace", "report", "-d", folder / "uftrace.data"], text=True)
    assert "descend" in trace, trace


def compare_estimate(profile, times, rounds):
    """Over all the workloads of jitted calls together."""
    per_call = sum(added(times, workload).median for workload in (*WORKLOADS, "threads"))
    ratio = read_rows(profile, "summary")[0]["probe_overhead_ns"] / (per_call * MANY * (rounds + 1))
    return max(ratio, 1 / ratio)


def run(folder, rounds):
    workers = start_native(folder)
    reads = {clock: partial(workers["plain"].time, clock, FEW) for clock in ("ticks", "monotonic")}
    clocks = take_turns(reads, rounds)
    native = measure(workers, dict.fromkeys(WORKLOADS, tuple(workers)), rounds)
    print_costs("Nanoseconds added to a call, in C++", native, WORKLOADS)
    print(
        f"\nTwo bare clock reads: {clocks['ticks'] / FEW:.1f} ns from the cycle counter, "
        f"{clocks['monotonic'] / FEW:.1f} ns from `clock_gettime`."
    )

    tools = {workload: ["plain", "jitscope"] for workload in (*WORKLOADS, "python")}
    for workload in ("empty", "cycle2", "cycle8"):
        tools[workload].append("objmode timer")
    tools["python"] += ["objmode timer", "cProfile"]
    numba = measure(start_numba(folder), tools, rounds)
    print_costs(
        "Nanoseconds added to a call, in Numba", numba, WORKLOADS | {"python": "from Python"}
    )
    check_that_all_recorded(folder, rounds)

    cheapest = min(added(native, "empty", tracer).median for tracer in TRACERS)
    targets = []
    for language, times in (("C++", native), ("Numba", numba)):
        hot = added(times, "empty").median
        targets.append((f"{language}: a hot call to the cheapest tracer's", hot / cheapest, 1 / 40))
        for workload in ("cycle1000", "recursion"):
            xray = min(added(native, workload, tracer).median for tracer in TRACERS[:2])
            what = f"{language}: {WORKLOADS[workload]} to XRay's"
            targets.append((what, added(times, workload).median / xray, 1 / 50))
        for workload, limit in (("cycle8", 1.5), ("threads", 1.2)):
            what = f"{language}: {WORKLOADS[workload]} to a hot call"
            targets.append((what, added(times, workload).median / hot, limit))
    for language, times, profile in (("C++", native, "native"), ("Numba", numba, "numba")):
        factor = compare_estimate(folder / f"{profile}.jitscope", times, rounds)
        targets.append((f"{language}: factor between estimated and measured overhead", factor, 2))
    print_targets("calls", targets)
