"""Stacks of each shape that the sampler must read. It needs nothing but Python and jitscope."""

import asyncio
import os
import sys
import threading
import time

import jitscope


def spin(seconds=0.15):
    """By this thread's own clock, so that it gets its samples on a busy machine too."""
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        sum(range(200))


class Model:
    def größe_数(self):
        spin()


def numbers():
    spin()
    yield 1


def descend(depth):
    return descend(depth - 1) if depth else spin()


async def first_task():
    await asyncio.sleep(0)
    spin()


async def second_task():
    await asyncio.sleep(0)
    spin()


async def both_tasks():
    await asyncio.gather(first_task(), second_task())


def nap():
    time.sleep(0.15)


def mark():
    with jitscope.region("marked"):  # the region
        pass


def in_child():
    spin()


def main():
    Model().größe_数()
    list(numbers())
    descend(300)
    asyncio.run(both_tasks())
    nap()
    for _ in range(3):
        mark()
    # Each cell's code is freed before the next is made, and may have the same address.
    for cell in range(10):
        exec(compile("mark()", f"cell {cell}", "exec"))
    sys.path.insert(0, os.getcwd())
    import slow_module  # noqa: F401

    worker = threading.Thread(target=spin)
    worker.start()
    worker.join()
    if os.fork() == 0:
        in_child()
        os._exit(0)
    os.wait()


main()
