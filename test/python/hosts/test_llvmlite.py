"""A JIT on llvmlite, with each of its two engines."""

import pytest

SET_UP = '''
    import ctypes
    import jitscope
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()

    SOURCE = """
    define i64 @_ZN5maths3fibEl(i64 %n) {
      %is_small = icmp slt i64 %n, 2
      br i1 %is_small, label %done, label %deeper
    done:
      ret i64 %n
    deeper:
      %one_less = call i64 @less(i64 %n, i64 1)
      %two_less = call i64 @less(i64 %n, i64 2)
      %first = call i64 @_ZN5maths3fibEl(i64 %one_less)
      %second = call i64 @_ZN5maths3fibEl(i64 %two_less)
      %sum = add i64 %first, %second
      ret i64 %sum
    }

    define internal i64 @less(i64 %a, i64 %b) {
      %difference = sub i64 %a, %b
      ret i64 %difference
    }
    """
    SYMBOL = "_ZN5maths3fibEl"

    def machine():
        return binding.Target.from_default_triple().create_target_machine()

    def mcjit(module):
        engine = binding.create_mcjit_compiler(module, machine())
        engine.finalize_object()
        return engine, engine.get_function_address(SYMBOL)

    def mcjit_unfinalised(module):
        engine = binding.create_mcjit_compiler(binding.parse_assembly(""), machine())
        engine.add_module(module)
        return engine, engine.get_function_address(name=SYMBOL)

    def mcjit_linked(module):
        whole = binding.parse_assembly("")
        whole.link_in(module)
        return mcjit(whole)

    def orc(module):
        jit = binding.create_lljit_compiler(machine())
        library = binding.JITLibraryBuilder().add_ir(module).export_symbol(SYMBOL).link(jit, "fib")
        return [jit, library], library[SYMBOL]

    def orc_from_text(module):
        return orc(str(module))

    def call(address):
        return ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)(address)(20)

    plain = binding.parse_assembly(SOURCE)
'''
CALLS = 21_891


@pytest.mark.parametrize(
    "engine", ["mcjit", "mcjit_unfinalised", "mcjit_linked", "orc", "orc_from_text"]
)
def test_counts_and_compilations(here, engine):
    source = f"""
    kept, address = {engine}(jitscope.llvmlite.instrument(plain))
    print(call(address), "jitscope" in str(plain))
    """
    assert here.profile(SET_UP + source, "--min-size=0").stdout == "6765 False\n"
    assert here.tree() == {"maths::fib": CALLS, "maths::fib/less": CALLS - 1}
    [compilation] = here.rows("compilations")
    assert compilation["name"] == (
        "library fib" if engine.startswith("orc") else "module with _ZN5maths3fibEl"
    )
    assert here.warnings() == []
    here.check_times_add_up()


def test_code_from_before_a_profile_is_in_it(here):
    source = """
    kept, address = orc(jitscope.llvmlite.instrument(plain))
    call(address)
    with jitscope.profile() as profile:
        call(address)
    profile.save("profile.jitscope")
    """
    here.python(here.write("script.py", SET_UP + source))
    assert here.calls() == {"maths::fib": CALLS, "less": None}
    assert here.functions()["less"]["skipped"] == "small"


def test_a_lookup_compiles_what_the_function_needs(here):
    source = """
    caller = f"declare i64 @{SYMBOL}(i64) define i64 @outer(i64 %n) {{"
    caller += f"%r = call i64 @{SYMBOL}(i64 %n) ret i64 %r }}"
    engine = binding.create_mcjit_compiler(binding.parse_assembly(caller), machine())
    engine.add_module(jitscope.llvmlite.instrument(plain))
    print(call(engine.get_function_address("outer")))
    engine.finalize_object()
    """
    here.profile(SET_UP + source)
    [compilation] = here.rows("compilations")
    assert compilation["name"] == "module with _ZN5maths3fibEl and 1 more"


def test_the_first_use_may_be_inside_a_chain_of_calls(here):
    source = """
    jit = binding.create_lljit_compiler(machine())
    builder = binding.JITLibraryBuilder().add_ir(jitscope.llvmlite.instrument(plain))
    library = builder.export_symbol(SYMBOL).link(jit, "fib")
    print(call(library[SYMBOL]))
    """
    here.profile(SET_UP + source)
    assert here.calls()["maths::fib"] == CALLS


def test_a_cache_by_name_keeps_probed_code_apart(here):
    source = """
    plain.name = "fib"
    probed = jitscope.llvmlite.instrument(plain)
    assert probed.name.startswith("fib.jitscope-")
    """
    here.python(here.write("script.py", SET_UP + source))


def test_misuse_and_missing_lines_are_named(here):
    source = """
    try:
        jitscope.llvmlite.instrument(SOURCE)
    except TypeError as error:
        print(error)
    jitscope.llvmlite.instrument(plain)
    """
    assert "needs a ModuleRef, not str" in here.profile(SET_UP + source, "--lines").stdout
    assert "code from jitscope.llvmlite has no source lines" in here.warnings()
