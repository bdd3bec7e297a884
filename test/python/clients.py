"""Other people's programs that read the exports. utils/dev/setup.sh installs them."""

import html
import re
import shutil
from pathlib import Path

LCOV_2 = Path(__file__).parents[2] / "build/lcov2/usr"
FLAMEGRAPH = shutil.which("flamegraph.pl") or "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"


def genhtml(here, path):
    """Return what each installed version says, none of which may complain."""
    commands = [("genhtml",)]
    if LCOV_2.exists():
        library = LCOV_2 / "lib/lcov"
        commands.append(("perl", f"-I{library}", LCOV_2 / "bin/genhtml"))
    assert "version 1." not in here.execute(*commands[-1], "--version").stdout, "lcov 2 is missing"
    results = [here.execute(*each, "--branch-coverage", path, "-o", "html") for each in commands]
    assert [result.stderr for result in results] == [""] * len(results)
    return [result.stdout for result in results]


def flamegraph(here, path):
    """Return the weight of each frame that flamegraph.pl draws."""
    result = here.execute("perl", FLAMEGRAPH, path)
    assert result.stderr == ""
    frames = re.findall(r"<title>(.*?) \(([\d,]+) samples", result.stdout)
    return {html.unescape(name): int(weight.replace(",", "")) for name, weight in frames}
