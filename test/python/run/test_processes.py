"""Children, merging, and Dask."""

import json
import random
import re
import socket

import pytest

KERNELS = """
import os
import numpy as np
from numba import njit

@njit
def leaf(i):
    return np.arange(i % 7).sum()

@njit
def task(n):
    total = 0
    for i in range(n):
        total += leaf(i)
    return total

def work(n):
    return task(n)
"""


def profile(here, body, *options):
    here.write("kernels.py", KERNELS)
    here.write("body.py", body)
    lines = (here.path / "body.py").read_text().splitlines()
    main = "".join(f"    {line}\n" for line in lines)
    (here.path / "tmp").mkdir()
    here.env["TMPDIR"] = str(here.path / "tmp")
    header = "import os, multiprocessing, jitscope\nfrom kernels import work\n"
    result = here.profile(f"{header}if __name__ == '__main__':\n{main}", *options)
    assert not list((here.path / "tmp").glob("jitscope-*"))
    return result


def split(here, view, by):
    arguments = ("report", "--view", view, "--by", by, "--format=json")
    return json.loads(here.jitscope(*arguments).stdout)["rows"]


POOLS = {
    "fork": "multiprocessing.get_context('fork').Pool(2)",
    "spawn": "multiprocessing.get_context('spawn').Pool(2)",
    "forkserver": "multiprocessing.get_context('forkserver').Pool(2)",
    "multiprocess": "__import__('multiprocess').get_context('spawn').Pool(2)",
    "futures": "__import__('concurrent.futures').futures.ProcessPoolExecutor(2)",
}


@pytest.mark.parametrize("pool", POOLS)
def test_a_pools_calls_count_once(here, pool):
    profile(
        here,
        f"""
        work(2000)
        with jitscope.region("pool"), {POOLS[pool]} as pool:
            print(list(pool.map(work, [3000] * 6)))
        work(1)
        """,
        "--timeline",
    )
    assert here.tree() == {"task": 8, "task/leaf": 20_001, "pool": 1}
    assert here.warnings() == []
    rows = [row for row in split(here, "functions", "process") if row["name"] == "task"]
    assert rows[0]["calls"] == 2
    assert sum(row["calls"] for row in rows) == 8
    assert len({row["process"] for row in rows}) == len(rows) > 1


def test_a_temporary_folder_of_the_programs_own_loses_no_child(here):
    profile(
        here,
        """
        import tempfile
        work(1)
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["TMPDIR"] = tempfile.tempdir = scratch
            with multiprocessing.get_context("fork").Pool(2) as pool:
                pool.map(work, range(100))
        """,
    )
    assert here.calls()["task"] == 101
    assert here.warnings() == []


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize(
    ("before", "after", "warning"),
    [
        ("os.mknod = no_inodes", "", "no file could be made for them in .*: No space left"),
        ("os.mkdir = no_inodes", "", "no file could be made for them in .*: No space left"),
        ("", "shutil.rmtree(os.environ['TMPDIR'])", "deleted or could not be read: 1$"),
    ],
)
def test_a_child_that_is_lost_is_missed(here, method, before, after, warning):
    (here.path / "tmp").mkdir()
    source = f"""
        import errno, multiprocessing, os, shutil

        def no_inodes(path, *_):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), path)

        if __name__ == "__main__":
            {before}
            child = multiprocessing.get_context("{method}").Process(target=print, args=["ran"])
            child.start()
            child.join()
            {after}
        """
    ran = here.run(here.write("script.py", source), env={"TMPDIR": str(here.path / "tmp")})
    assert ran.stdout == "ran\n"
    [said] = here.warnings()
    assert re.search(warning, said)


def test_joblib(here):
    profile(
        here,
        """
        from joblib import Parallel, delayed
        print(Parallel(2)(delayed(work)(100) for _ in range(5)))
        """,
    )
    assert here.calls() == {"task": 5, "leaf": 500}
    assert here.warnings() == []


def test_grandchildren_and_children_that_die(here):
    profile(
        here,
        """
        import signal
        work(5)
        for end in (signal.SIGABRT, signal.SIGKILL, None):
            if not (child := os.fork()):
                if end == signal.SIGKILL:
                    os.kill(os.getpid(), end)
                work(10)
                if end:
                    os.kill(os.getpid(), end)
                if os.fork():
                    os.wait()
                work(100)
                os._exit(4)
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
        """,
    )
    assert here.calls() == {"task": 5, "leaf": 225}
    aborted, killed = here.warnings()
    assert "ended by SIGABRT" in aborted
    assert "were killed or are still running: 1" in killed


def test_forks_and_exits_behave_as_the_programs_own(here):
    profile(
        here,
        """
        import pickle, signal, sys, threading, warnings
        work(1)
        assert pickle.loads(pickle.dumps(os._exit)) is os._exit

        def before():
            print(signal.pthread_sigmask(signal.SIG_BLOCK, []), flush=True)
            warnings.warn("forking", stacklevel=2)

        def fork_and_return():
            os.wait() if os.fork() else work(10)

        with warnings.catch_warnings(record=True) as seen:
            os.register_at_fork(before=before)
            if not os.fork():
                work(100)
                os.execlp("true", "true")
        os.wait()
        print(os.path.basename(seen[0].filename), seen[0].lineno, flush=True)
        threading.Thread(target=fork_and_return).start()
        """,
    )
    assert here.calls()["leaf"] == 111
    assert here.warnings() == []


def test_forking_finds_no_thread_of_ours(here):
    """Python 3.12 warns if there is one, just after these hooks have run."""
    here.env["OPENBLAS_NUM_THREADS"] = "1"
    profile(
        here,
        """
        counts = set()
        os.register_at_fork(after_in_parent=lambda: counts.add(len(os.listdir("/proc/self/task"))))
        for _ in range(100):
            work(5000)
            if not os.fork():
                os._exit(0)
            os.wait()
        print(counts)
        """,
    )
    assert here.calls()["leaf"] == 500_000


def test_views_split_by_thread(here):
    profile(
        here,
        """
        import threading
        work(1)
        threading.Thread(target=work, args=[20]).start()
        """,
    )
    rows = [row for row in split(here, "tree", "thread") if row["path"] == ["task", "leaf"]]
    assert [row["calls"] for row in rows] == [1, 20]
    assert rows[0]["thread"] == rows[0]["process"] != rows[1]["thread"]
    assert here.jitscope("report", "--by=thread").stdout.count(", thread ") == 2
    assert "only by process or thread" in here.jitscope("report", "--by=x", status=2).stderr


def test_the_api_warns_of_children(here):
    code = """import jitscope, os
with jitscope.profile() as p:
    os.fork() or os._exit(0)
print(p.warnings)"""
    assert "only `jitscope run` records" in here.python("-c", code).stdout


@pytest.mark.parametrize("package", ["multiprocessing", "multiprocess"])
def test_the_api_warns_of_a_pool_made_inside_or_before(here, package):
    code = f"""import jitscope
with jitscope.profile() as none:
    import {package}
with jitscope.profile() as inside:
    pool = {package}.get_context("spawn").Pool(1)
with jitscope.profile() as before:
    pool.map(abs, [1])
print([len(each.warnings) for each in (none, inside, before)])"""
    assert here.python("-c", code).stdout == "[0, 1, 1]\n"


def test_ranks_write_their_own_files_and_merge_exactly_in_any_order(here):
    here.write("script.py", KERNELS + "work(5000 * int(os.environ['PMI_RANK']))")
    for rank in "12":
        here.run("-o", "{host}-{rank}.{pid}.part", "script.py", env={"PMI_RANK": rank})
    parts = sorted(here.path.glob("*.part"))
    assert [part.name.rsplit(".", 2)[0] for part in parts] == [
        f"{socket.gethostname()}-{r}" for r in "12"
    ]
    assert "{rank}" in here.run("-o", "{rank}", "script.py", status=2).stderr

    names = [here.write(f"{i}.copy", parts[i % 2].read_text()) for i in range(1000)]
    assert "count again: 998" in here.jitscope("merge", "-o", "profile.jitscope", *names).stderr
    random.Random(1).shuffle(names)
    here.jitscope("merge", "-o", "half", *names[:400])
    merged = here.jitscope("merge", "-o", "-", *names[400:], "half").stdout
    assert merged == (here.path / "profile.jitscope").read_text()

    def read(path):
        output = here.jitscope("report", path, "--view=functions", "--format=json", "--sort=name")
        return json.loads(output.stdout)["rows"]

    for whole, first, second in zip(read("profile.jitscope"), *map(read, parts), strict=True):
        for field in ("calls", "total_ns", "self_ns", "compile_ns"):
            assert whole[field] == 500 * (first[field] + second[field])

    here.write("cut", merged[:5000])
    assert (
        "cut: the profile is truncated" in here.jitscope("merge", "-ohalf", "cut", status=2).stderr
    )
    assert "would overwrite" in here.jitscope("merge", "-ohalf", "half", status=2).stderr


def test_dask_with_a_worker_lost_midway(here):
    here.write("kernels.py", KERNELS)
    here.write(
        "script.py",
        """
        import os, signal, time
        import jitscope.dask
        from distributed import Client, LocalCluster
        from kernels import work

        def has_checkpoint(dask_scheduler):
            [run] = [run for key, run in vars(dask_scheduler).items() if "jitscope" in key]
            return [b'"calls":100,' in contents for contents in run.values()] == [True] * 2

        def list_pids(client):
            return set(client.run(os.getpid, on_error="ignore").values())

        if __name__ == "__main__":
            options = dict(host="127.0.0.1", dashboard_address=None, threads_per_worker=1)
            with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
                def on_each(n):
                    workers = client.scheduler_info(n_workers=-1)["workers"]
                    for worker in workers:
                        client.submit(work, n, workers=[worker], pure=False).result()

                with jitscope.dask.profile(client) as p:
                    on_each(100)
                    while not client.run_on_scheduler(has_checkpoint):
                        time.sleep(0.2)
                    lost = min(client.run(os.getpid).values())
                    os.kill(lost, signal.SIGKILL)
                    while len(list_pids(client) - {lost}) < 2:
                        time.sleep(0.2)
                    on_each(7)
                    client.restart()
                    on_each(1)
                on_each(1000)
            p.save("profile.jitscope")
            print(lost)

            with Client(processes=False, n_workers=2, dashboard_address=None) as client:
                with jitscope.dask.profile(client) as p:
                    client.gather(client.map(work, [1, 2, 3]))
            assert [row["calls"] for row in p.rows(filter="leaf")] == [6]
        """,
    )
    lost = here.python("script.py").stdout.strip()
    assert here.calls() == {"task": 6, "leaf": 216}
    assert here.rows("summary")[0]["processes"] == 6
    assert f"process {lost} was killed" in here.warnings()[0]
