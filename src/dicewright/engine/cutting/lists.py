"""Finds the blocks that do no more than sums and simple things to short lists, and so may be joined to plain ones."""

import ast
from typing import Any

from dicewright.engine.cutting.blocks import OURS, Block, Grade
from dicewright.engine.cutting.names import everything_in
from dicewright.engine.cutting.sites import Sites, is_one_of

_MOST_LOOPS = 2
_SYNTAX = frozenset({ast.Name, ast.List, ast.ListComp, ast.GeneratorExp})
_METHODS = frozenset(
    {"append", "clear", "copy", "count", "extend", "index", "insert", "pop", "remove", "reverse", "sort"}
)
_ORDERINGS = (list, sorted, reversed)
_TOOLS = (*_ORDERINGS, enumerate, zip)
_OUR_TOOLS = frozenset(OURS + name for name in ("next", "sorted_with", "tuple"))


def only_handles_lists(block: Block, sites: Sites) -> bool:
    """A joined block is run for every state and not once for each input, so it must be cheap as well as safe."""
    nodes = everything_in(*block.statements)
    loops = [node for node in nodes if type(node) in (ast.For, ast.comprehension)]
    if block.grade == Grade.CHANCE or len(loops) > _MOST_LOOPS:
        return False
    are_short = all(_is_over_variables(loop.iter, _TOOLS, sites) for loop in loops)
    return are_short and all(node in loops or _is_simple(node, sites) for node in nodes)


def _is_simple(node: Any, sites: Sites) -> bool:
    if type(node) in _SYNTAX or sites.own_facts(node).grade <= Grade.LOOKUP:
        return True
    if type(node) is ast.Subscript:
        return _is_variable(node.value, sites)
    if type(node) is not ast.Call:
        return False
    if type(node.func) is ast.Attribute:
        return node.func.attr in _METHODS and _is_variable(node.func.value, sites)
    if getattr(node.func, "id", "") == f"{OURS}loop":
        over = node.args[0]
        return sites.facts(over).grade <= Grade.LOOKUP or _is_over_variables(over, _ORDERINGS, sites)
    return getattr(node.func, "id", "") in _OUR_TOOLS or is_one_of(sites.resolve(node.func), (*_TOOLS, any, all))


def _is_over_variables(over: ast.expr, tools: tuple[Any, ...], sites: Sites) -> bool:
    if isinstance(over, ast.Call) and is_one_of(sites.resolve(over.func), tools):
        return all(_is_over_variables(part, tools, sites) for part in over.args)
    return _is_variable(over.value if isinstance(over, ast.Subscript) else over, sites)


def _is_variable(node: ast.expr, sites: Sites) -> bool:
    return isinstance(node, ast.Name) and node.id in sites.variables
