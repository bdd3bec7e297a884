"""stress.py COUNT OPT...: put seeded llvm-stress modules through both passes."""

import re
import subprocess
import sys

PIPELINE = "jitscope<min-size=0;blocks>,jitscope-lower"

count, *opt = sys.argv[1:]
for seed in range(int(count)):
    size = 20 + seed * 7 % 500
    module = subprocess.check_output(["llvm-stress", f"-seed={seed}", f"-size={size}"])
    once, twice = (
        subprocess.check_output([*opt, "-S", "-verify-each", f"-passes={passes}"], input=module)
        for passes in (PIPELINE, f"{PIPELINE},{PIPELINE}")
    )
    # The name alone would also match a declaration that nothing uses.
    assert re.search(rb"call .*@__jitscope_(counters|tally)_slow", once), (
        f"seed {seed} was not instrumented"
    )
    assert once == twice, f"seed {seed} changed again"
print(count, "modules passed")
