"""What Python declares of the native code is what the C++ has."""

import ast
import ctypes
import re

from conftest import ROOT

from jitscope._api import _Options
from jitscope._ffi import declarations, function, options, runtime
from jitscope._ffi.messages import message, put_in_words

PRELUDE = """
#include "jitscope/lines.h"
#include "jitscope/regions.h"
#include "runtime/abi/host.h"
#include "schema/Ending.h"
#include "schema/Role.h"
#include <algorithm>
#include <initializer_list>
#include <type_traits>
using namespace jitscope;

// 0 for void, -1 for a pointer, and otherwise the size of an integer.
template <typename T> constexpr int Shape = std::is_pointer_v<T> ? -1 : int(sizeof(T));
template <> constexpr int Shape<void> = 0;
template <typename R, typename... P>
constexpr bool matches(R (*)(P...) noexcept, std::initializer_list<int> Declared) {
  return std::ranges::equal(std::initializer_list<int>{Shape<R>, Shape<P>...}, Declared);
}
"""


def get_shape(kind):
    if kind is None:
        return 0
    is_integer = kind in (ctypes.c_int, ctypes.c_uint32, ctypes.c_uint64)
    return ctypes.sizeof(kind) if is_integer else -1


def list_claims():
    for name, types in (declarations.RELEASING_GIL | declarations.KEEPING_GIL).items():
        yield f"matches({name}, {{{', '.join(str(get_shape(each)) for each in types)}}})"
    for structure, name, spell in (
        (function.Descriptor, "jitscope_function", str),
        (function.Extent, "jitscope_extent", str),
        (declarations.Symbol, "jitscope_symbol", str),
        (declarations.Option, "Option", camel_case),
    ):
        yield f"sizeof({name}) == {ctypes.sizeof(structure)}"
        for field, _ in structure._fields_:
            yield f"offsetof({name}, {spell(field)}) == {getattr(structure, field).offset}"
    for module, scope in ((function, "Role"), (options, "Option"), (runtime, "Ending")):
        for name, value in vars(module).items():
            if name.isupper() and type(value) is int:
                is_public = name.startswith("CACHE_")
                native = f"JITSCOPE_{name}" if is_public else f"{scope}::{camel_case(name)}"
                yield f"int({native}) == {value}"


def camel_case(name):
    return name.title().replace("_", "")


def test_types_and_constants_are_those_of_the_headers(here):
    here.write("check.cpp", PRELUDE + "".join(f"static_assert({c});\n" for c in list_claims()))
    here.execute(
        "c++", "-std=c++20", "-fsyntax-only", f"-I{ROOT}", f"-I{ROOT}/include", "check.cpp"
    )


def test_every_exported_function_has_a_header(here):
    listed = here.execute("nm", "-D", "--defined-only", ROOT / "build/lib/libjitscope_rt.so").stdout
    uses = "".join(f"using ::{line.split()[-1]};\n" for line in listed.splitlines())
    assert "__jitscope_begin_run" in uses
    here.write("check.cpp", f"{PRELUDE}namespace used {{ {uses} }}")
    here.execute(
        "c++", "-std=c++20", "-fsyntax-only", f"-I{ROOT}", f"-I{ROOT}/include", "check.cpp"
    )


def test_every_message_has_words_for_each_of_its_arguments():
    calls = [
        node
        for path in (ROOT / "python").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "message"
    ]
    assert len(calls) > 50
    for call in calls:
        code, arguments = call.args[0].value, [f"<{i}>" for i in range(len(call.args) - 1)]
        words = put_in_words(message(code, *arguments))
        assert words.isprintable() and re.findall(r"<\d>", words) == arguments, code
        assert words == put_in_words(message(code, *arguments, "one too many")), code


def test_the_manual_explains_every_record_and_field():
    names = re.findall(r'\*\w+ =\s+"(\w+)"', (ROOT / "schema/Records.h").read_text())
    page = (ROOT / "docs/file-format.md").read_text()
    assert len(names) > 80
    assert [name for name in names if not re.search(f'[`"]{name}[`"]', page)] == []


def test_type_checkers_know_every_option():
    assert set(_Options.__annotations__) == {
        "on_compile",
        *(o.keyword for o in options.list_options()),
    }
