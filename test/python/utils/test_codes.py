"""A profile carries codes, and the reports make the words."""

import json

FUNCTION = {"type": "function", "id": 0, "name": "solve"}
CALLED = [
    {"type": "thread", "main": True},
    {"type": "node", "id": 0},
    {"type": "node", "id": 1, "parent": 0, "function": 0, "calls": 1, "exact_ns": 5},
]


def write(here, version, *records, **process):
    header = {"format": "jitscope", "version": version}
    lines = [header, {"type": "process", "wall_ns": 10**9, **process}, *records, {"type": "end"}]
    here.write("profile.jitscope", "".join(f"{json.dumps(line)}\n" for line in lines))


def test_a_real_profile_has_codes_and_its_report_sentences(here):
    here.profile(
        """
        import numba, numpy, jitscope

        double = numba.njit(lambda values: 2 * values)
        double(numpy.ones(2)), double(numpy.ones((2, 2), "i4"))

        def suspend():
            with jitscope.region("in\\x1ener"):
                yield

        with jitscope.region("outer"):
            next(kept := suspend())
        """
    )
    saved = (here.path / "profile.jitscope").read_text()
    assert '{"code":"aspect_changed","arguments":["values","dtype","float64","int32"]}' in saved
    assert "->" not in saved and "cut short" not in saved and '"host":"numba"' in saved
    reason = "values: dtype float64 -> int32, values: dimensions 1 -> 2"
    assert [row["reason"] for row in here.rows("compilations")] == [None, reason]
    assert here.warnings()[0].startswith("region in\\x1ener was cut short by the end of outer")

    here.profile("")
    assert "numba" not in (here.path / "profile.jitscope").read_text()


def test_own_text_and_unknown_codes_are_shown_as_they_are(here):
    texts = ["my own; words", [{"code": "from_the_future", "arguments": ["a", "b"]}]]
    write(here, 2, *({"type": "warning", "text": text} for text in texts))
    assert here.warnings() == ["my own; words", "from_the_future: a, b"]
    write(here, 2, {"type": "warning", "text": [{"code": 1}]})
    assert "not a list of codes" in here.jitscope("report", status=2).stderr


def test_the_sentences_of_version_1_still_have_their_effects(here):
    reason = "uses dynamic globals; n: int64 -> float64"
    compilation = {"type": "compilation", "function": 0, "phases": {"frontend": 10**8}}
    write(
        here,
        1,
        FUNCTION,
        *CALLED,
        {**compilation, "id": 0, "cache": "uncacheable", "reason": reason},
        {**compilation, "id": 1, "part": "again, for probes"},
        properties={"host": "numba"},
    )
    rows = here.rows("compilations")
    assert (rows[0]["reason"], rows[1]["part"]) == (reason, "again, for probes")
    assert here.rows("findings")[0]["advice"].startswith("It uses dynamic globals. Try")
    assert "partly to add probes" in here.jitscope("report").stdout


def test_an_unknown_role_is_shown_as_unknown(here):
    write(here, 2, {**FUNCTION, "role": "from_the_future"}, *CALLED)
    assert here.calls() == {"solve (unknown)": 1}
    assert here.warnings()[0].startswith("functions of an unknown role: 1")


def test_runs_of_different_texts_do_not_add_up_their_lines(here):
    def run(text):
        source = {"type": "source", "name": "solve", "file": "a.py", "line": 1, "text": text}
        return [FUNCTION, source, {"type": "line", "line": 2, "count": 3}, *CALLED]

    second = {"type": "process", "counted_lines": True}
    for other, counts in (("def solve():\n  a()\n", [6]), ("def solve():\n  b()\n", [])):
        write(here, 2, *run("def solve():\n  a()\n"), second, *run(other), counted_lines=True)
        assert [row["count"] for row in here.rows("lines")] == counts
        assert any("solve was edited" in each for each in here.warnings()) == (not counts)
