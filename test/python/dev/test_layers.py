"""The checks on the layout refuse what they are there to refuse."""

import json
import shlex
import sys

import pytest
from conftest import ROOT


@pytest.mark.parametrize(
    ("source", "allowed", "forbidden"),
    [
        ("runtime/os/System.cpp", "runtime/support/Arithmetic.h", "runtime/tree/Node.h"),
        ("runtime/process/Thread.cpp", "runtime/tree/Node.h", "runtime/recording/Keeper.h"),
        ("utils/export/Folded.cpp", "analysis/Analysis.h", "report/Table.h"),
        ("utils/analysis/Analysis.cpp", "profile/Profile.h", "runtime/tree/Node.h"),
    ],
)
def test_a_layer_cannot_include_one_above_it(here, source, allowed, forbidden):
    commands = json.loads((ROOT / "build/compile_commands.json").read_text())
    [command] = [each["command"] for each in commands if each["file"] == str(ROOT / source)]
    folders = [word for word in shlex.split(command) if word.startswith("-I")]
    for header, status in ((allowed, 0), (forbidden, 1)):
        here.write("check.cpp", f'#include "{header}"')
        here.execute("c++", "-std=c++20", "-M", *folders, "check.cpp", status=status)


def test_large_folders_circles_and_detours_are_found(here):
    files = [here.write(f"many/{number}", "") for number in range(31)] + [
        here.write("runtime/os/A.h", ""),
        here.write("runtime/os/A.cpp", '#include "runtime/os/B.h"\n#include "../tree/Node.h"'),
        here.write("runtime/os/B.h", '#include "runtime/os/A.h"'),
    ]
    script = ROOT / "utils/dev/check_layout.py"
    said = here.execute(sys.executable, script, input="\0".join(files), status=1).stderr
    assert all(words in said for words in ("many has 31 files", "circle", "../tree/Node.h"))
    here.execute(sys.executable, script, input="\0".join(files[1:-2]))
