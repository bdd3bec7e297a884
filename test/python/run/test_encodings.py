"""Files as people save them give the results of clean ones."""

import pytest

SCRIPT = """{declaration}
from numba import njit

@njit
def résumé(n):
    total = 0  # café
    for i in range(n):
        total += i % 3
    return total

print(résumé(10))
"""

IR = """; café
define i64 @twice(i64 %x) {
  %y = add i64 %x, %x
  ret i64 %y
}
"""


def save(here, name, text, encoding="utf-8", newline="\n"):
    (here.path / name).parent.mkdir(exist_ok=True)
    with open(here.path / name, "w", encoding=encoding, newline=newline) as file:
        file.write(text)
    return name


@pytest.mark.parametrize(
    ("name", "declaration", "encoding", "newline"),
    [
        ("a.py", "", "utf-8", "\n"),
        ("mes données/é t.py", "", "utf-8-sig", "\r\n"),
        ("a.py", "# -*- coding: latin-1 -*-", "latin-1", "\r\n"),
    ],
)
def test_scripts(here, name, declaration, encoding, newline):
    save(here, name, SCRIPT.format(declaration=declaration), encoding, newline)
    assert here.run("--coverage", name).stdout == "9\n"
    [row] = here.rows("functions")
    assert (row["name"], row["line"], row["calls"]) == ("résumé", 4, 1)
    assert row["file"].endswith(name)
    lines = {row["line"]: (row["source"], row["count"]) for row in here.rows("lines")}
    assert lines[6] == ("    total = 0  # café", 1)
    assert lines[8] == ("        total += i % 3", 10)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1", "utf-16", "utf-16-be"])
def test_ir(here, encoding):
    text = "\ufeff" + IR if encoding == "utf-16-be" else IR
    name = save(here, "mes données/É t.LL", text, encoding, "\r\n")
    assert here.run("--entry=twice", name, "21").stdout == "42\n"
    assert here.calls() == {"twice": 1}

    save(here, "saved again", (here.path / "profile.jitscope").read_text(), "utf-8-sig", "\r\n")
    assert here.jitscope("report", "saved again").stdout == here.jitscope("report").stdout
