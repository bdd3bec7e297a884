"""Gives the user's functions line tables, and adds no other debug information.

Numba's own debug option would give lines too, but it also stops inlining and keeps variables in
memory. A function whose author has asked for that option keeps what it gives.
"""

import functools
import os
import weakref
from typing import Any, NamedTuple

from llvmlite import ir
from numba.core import cgutils
from numba.core.debuginfo import DIBuilder, DummyDIBuilder

from jitscope._ffi.function import INTERNAL, Function, encode
from jitscope._hosts.numba import compilations, contents, targets
from jitscope._hosts.numba.lines import sources, tags
from jitscope._hosts.numba.original import Original
from jitscope._run import active

# JITSCOPE_LABEL_SEPARATOR in bridge.h.
_SEPARATOR = "\x1f"
_SLOW_OPERATIONS = ("call", "fadd", "fsub", "fdiv", "frem", "sdiv", "srem", "udiv", "urem")


class _Place(NamedTuple):
    function: Function
    line: int
    #: Where Numba itself inlined the function.
    caller: "_Place | None" = None


def begin_function(original: Original, lowering: Any, fndesc: Any) -> None:
    original(lowering, fndesc)
    compilation = compilations.current()
    lowered = lowering.func_ir.func_id.func
    if compilation and (generated := sources.find_generated(lowered)):
        function = generated.function._replace(signature=compilation.function.signature)
        compilation = compilations.Compilation(function, lowered)
    if not (_is_wanted(lowering.library) and compilation and compilation.source):
        return
    # An Op's time belongs to the line of the graph that calls it.
    if compilation.function.file.startswith("<pytensor") and not compilation.function.line:
        return
    # The body of a parallel loop is a function of its own.
    is_users = compilation.is_of(lowered) or lowered.__name__.startswith("__numba_parfor_gufunc")
    if is_users and not isinstance(lowering.debuginfo, _LineTable):
        has_variables = lowering.context.enable_debuginfo and not lowering.flags.dbg_directives_only
        kind = _LineTableWithVariables if has_variables else _LineTable
        lowering.debuginfo = kind(lowering, compilation)


def cover_ufunc_loops(original: Original, library: Any, module: Any) -> None:
    """A kernel inlined into a function without a line table would lose its own."""
    loops = [f for f in module.functions if f.name.startswith(("__ufunc__.", "__gufunc__."))]
    if loops and _is_wanted(library):
        # Walking the arrays goes to the kernel's first line, if the user wrote the kernel.
        compilation = compilations.current()
        kernel = compilation.function if compilation else Function("", role=INTERNAL)
        unit = _Unit(module, kernel.file or "<numba>")
        for loop in filter(lambda function: function.blocks, loops):
            is_users = kernel.role != INTERNAL and kernel.symbol and kernel.symbol in loop.name
            name = _make_label(kernel) if is_users else loop.name
            scope = unit.add_subprogram(name, kernel.file or "<numba>", kernel.line, loop)
            loop.set_metadata("dbg", scope)
            location = module.add_debug_info(
                "DILocation", {"line": kernel.line or 1, "scope": scope}
            )
            for block in loop.blocks:
                for instruction in block.instructions:
                    instruction.set_metadata("dbg", location)
    original(library, module)


def _make_label(function: Function, *rest: object) -> str:
    parts = function.name, function.signature, function.file, function.line, *rest
    return encode(_SEPARATOR.join(map(str, parts))).decode()


def _is_wanted(library: Any) -> bool:
    return active.options is not None and targets.is_cpu_library(library)


class _Unit:
    def __init__(self, module: Any, path: str, existing: Any = None) -> None:
        self._module = module
        self._unit = existing or self._add_unit(path)

    def _add_unit(self, path: str) -> Any:
        module = self._module
        unit = module.add_debug_info(
            "DICompileUnit",
            {
                "language": ir.DIToken("DW_LANG_C"),
                "file": self._add_file(path),
                # With LineTablesOnly, some functions' names would be left out.
                "emissionKind": ir.DIToken("FullDebug"),
            },
            is_distinct=True,
        )
        module.add_named_metadata("llvm.dbg.cu", unit)
        warn_on_conflict = cgutils.int32_t(2)
        for flag, value in (
            ("Dwarf Version", DIBuilder.DWARF_VERSION),
            ("Debug Info Version", DIBuilder.DEBUG_INFO_VERSION),
        ):
            entry = [warn_on_conflict, flag, cgutils.int32_t(value)]
            module.add_named_metadata("llvm.module.flags", entry)
        return unit

    def _add_file(self, path: str) -> Any:
        directory, name = os.path.split(encode(path).decode())
        return self._module.add_debug_info("DIFile", {"directory": directory, "filename": name})

    def add_subprogram(self, name: str, path: str, line: int, within: Any) -> Any:
        module = self._module
        signature = module.add_debug_info("DISubroutineType", {"types": module.add_metadata([])})
        fields = {"name": name, "file": self._add_file(path), "line": line, "type": signature}
        # Without a field that differs, llvmlite would give two functions the same node.
        fields |= {"linkageName": within.name, "isDefinition": True, "unit": self._unit}
        return module.add_debug_info("DISubprogram", fields, is_distinct=True)


class _LineTable(DummyDIBuilder):  # type: ignore[misc]
    def __init__(
        self, lowering: Any, compilation: compilations.Compilation, unit: Any = None
    ) -> None:
        self._lowering = weakref.proxy(lowering)
        self._compilation = compilation
        self._root = compilation.function
        self._unit = _Unit(lowering.module, self._root.file, unit)
        self._scopes: dict[Function, Any] = {}
        self._locations: dict[_Place, Any] = {}
        self._block: Any = None

        found = [(f, f.file, sources.find_latest(f)) for f in sorted(compilation.inlined)]
        if own := compilation.source:
            text = sources.find_generated(own) or sources.read(own)
            found.append((self._root, own.__code__.co_filename, text))
        self._sources = [(function, path, source) for function, path, source in found if source]
        contents.edit(lowering.library).sources.update(source for *_, source in self._sources)

        # A parallel loop starts from wherever its launcher has got to.
        self._place = compilation.place or _Place(self._root, self._root.line)
        self._place_at_entry = self._find_places_at_entry(lowering.blocks)

    def _advance(self, place: _Place, statement_or_lowering: Any) -> _Place:
        """Numba's own code, inlined or generated, stays on the user's line that led to it."""
        loc = statement_or_lowering.loc
        for function, path, source in self._sources:
            if loc.filename == path and function.line <= (loc.line or 0) <= source.last:
                outer: _Place | None = place
                while outer and outer.function != function:
                    outer = outer.caller
                return _Place(function, loc.line, outer.caller if outer else place)
        return place

    def _find_places_at_entry(self, blocks: Any) -> dict[int, _Place]:
        """Blocks are lowered in order of their labels, which inlining mixes up."""
        places: dict[int, _Place] = {}
        pending = [(min(blocks), self._place)]
        while pending:
            label, place = pending.pop()
            block = blocks[label]
            if id(block) not in places:
                places[id(block)] = place
                place = functools.reduce(self._advance, block.body, place)
                pending += [(target, place) for target in block.terminator.get_targets()]
        return places

    def _get_scope(self, function: Function) -> Any:
        if function not in self._scopes:
            label = _make_label(function)
            self._scopes[function] = self._unit.add_subprogram(
                label, function.file, function.line, self._lowering.function
            )
        return self._scopes[function]

    def _get_location(self, place: _Place) -> Any:
        if place not in self._locations:
            self._locations[place] = self._make_location(place)
        return self._locations[place]

    def _make_location(self, place: _Place, tag: int = 0) -> Any:
        add, scope = self._lowering.module.add_debug_info, self._get_scope(place.function)
        if tag:
            file = dict(scope.operands)["file"]
            scope = add("DILexicalBlockFile", {"scope": scope, "file": file, "discriminator": tag})
        fields = {"line": place.line, "column": 1, "scope": scope}
        if place.caller:
            fields["inlinedAt"] = self._get_location(place.caller)
        return add("DILocation", fields)

    def mark_subprogram(self, function: Any, *args: Any, **kwargs: Any) -> None:
        # A generator is several functions, which cannot share a subprogram.
        self._scopes, self._locations = {}, {}
        function.set_metadata("dbg", self._get_scope(self._root))

    def mark_location(self, builder: Any, line: int) -> None:
        block = getattr(self._lowering, "_cur_ir_block", None)
        if block is not self._block:
            self._block = block
            self._place = self._place_at_entry.get(id(block), self._place)
        self._place = self._compilation.place = self._advance(self._place, self._lowering)
        builder.debug_metadata = self._get_location(self._place)

    def finalize(self) -> None:
        """The optimiser drops some lines, but keeps annotations: see LostLines.h."""
        places = {id(location): place for place, location in self._locations.items()}
        module = self._lowering.module
        code = [each for block in self._lowering.function.blocks for each in block.instructions]
        tags.give_lines_to_refcounts(code)
        for instruction in code:
            place = places.get(id(instruction.metadata.get("dbg")))
            if place and instruction.opname in _SLOW_OPERATIONS:
                note = module.add_metadata([_make_label(place.function, place.line)])
                instruction.set_metadata("annotation", note)
        for call in tags.find_container_calls(code):
            if place := places.get(id(call.metadata.get("dbg"))):
                call.set_metadata("dbg", self._make_location(place, tags.CONTAINERS))


class _LineTableWithVariables(_LineTable):
    """For a function with debug=True. Numba's own builder still describes types and variables."""

    def __init__(self, lowering: Any, compilation: compilations.Compilation) -> None:
        self._numbas = lowering.debuginfo
        super().__init__(lowering, compilation, self._numbas.dicompileunit)

    def mark_subprogram(self, function: Any, qualname: str, **rest: Any) -> None:
        # The label is how the object's reader knows the function. Its linkage name is unchanged.
        self._numbas.mark_subprogram(function, _make_label(self._root), **rest)
        self._scopes, self._locations = {self._root: function.metadata["dbg"]}, {}

    def mark_location(self, builder: Any, line: int) -> None:
        super().mark_location(builder, line)
        # Numba moves the storing of arguments to the line of the def, for a debugger's sake.
        if line != self._lowering.loc.line and self._place.function == self._root:
            builder.debug_metadata = self._get_location(self._place._replace(line=line))

    def mark_variable(self, builder: Any, *args: Any, **kwargs: Any) -> None:
        # Numba gives the variables of a function that it has inlined to the caller, and LLVM
        # discards all debug information if one is declared at a line of another function.
        location, outermost = builder.debug_metadata, self._place
        while outermost.caller:
            outermost = outermost.caller
        if self._place.caller:
            builder.debug_metadata = self._get_location(outermost)
        self._numbas.mark_variable(builder, *args, **kwargs)
        builder.debug_metadata = location

    def finalize(self) -> None:
        super().finalize()
        self._numbas.finalize()
