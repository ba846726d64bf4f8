"""Making one variant of a kernel: copies of its functions that see the variant's values."""

import ast
import inspect
from functools import cache
from types import CodeType, FunctionType
from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

Variant = tuple[tuple[str, int | None], ...]
"""Values for the names in `variant.py`. One whose value is None is looked up at run time."""


def jit(function: FunctionType, **options: Any) -> Any:
    """Kernels allocate nothing, and without numba's reference counts a call to a part is free."""
    return numba.njit(function, error_model="numpy", no_cfunc_wrapper=True, _nrt=False, **options)


def _parts_of(function: Any) -> dict[str, FunctionType]:
    """The plain functions that `function` calls."""
    called = {name: function.__globals__.get(name) for name in function.__code__.co_names}
    return {name: part for name, part in called.items() if isinstance(part, FunctionType)}


@cache
def _names_in(function: Any) -> frozenset[str]:
    """All that `function` and its parts refer to."""
    return frozenset(function.__code__.co_names).union(
        *map(_names_in, _parts_of(function).values())
    )


def name_of(function: Any, variant: Variant) -> str:
    values = ("any" if value is None else f"{value:d}" for _, value in variant)
    return "_".join([function.__name__, *values])


class _LookUp(ast.NodeTransformer):
    """Rewrites `POCKET` as `tuning.parts.pocket`."""

    def __init__(self, names: set[str]) -> None:
        self._names = names

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id not in self._names:
            return node
        return ast.parse(f"tuning.parts.{node.id.lower()}", mode="eval").body


def _code_for(function: Any, variant: Variant) -> CodeType:
    code = function.__code__
    unknown = {name for name, value in variant if value is None and name in code.co_names}
    if not unknown:
        return code
    tree = _LookUp(unknown).visit(ast.parse(inspect.getsource(function)))
    module = compile(tree, code.co_filename, "exec")
    return next(each for each in module.co_consts if isinstance(each, CodeType))


def specialised(function: Any, variant: Variant) -> FunctionType:
    """A copy of `function` that sees the variant's values, as do all the parts that it calls."""
    names = function.__globals__ | dict(variant)
    for name, part in _parts_of(function).items():
        names[name] = _part(part, tuple(pair for pair in variant if pair[0] in _names_in(part)))
    copy = FunctionType(_code_for(function, variant), names, function.__name__)
    # Variants that shared a name would share a cache index, which two processes can corrupt.
    copy.__qualname__ = name_of(function, variant)
    return copy


class _PartLibrary(JITCodeLibrary):
    """A part runs only where it is inlined, so it is optimised only there and gets no machine code.

    That halves the time that the general loop takes to compile.
    """

    def _optimize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"


class _PartCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _PartLibrary(self.state.targetctx.codegen(), function.__name__)
        return super().compile_extra(function)


@cache
def _part(function: Any, variant: Variant) -> Any:
    """Kernels share a part if they agree on all that it tests."""
    copy = specialised(function, variant)
    return jit(copy, forceinline=True, no_cpython_wrapper=True, pipeline_class=_PartCompiler)
