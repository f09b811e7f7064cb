"""Finds all that a function can tell of a pile's cards, so that those it cannot tell apart become one kind.

If it only ever asks `pile.draw().suit == "hearts"`, a deck of 52 is two kinds of card, and has far fewer states.
"""

import ast
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any

from dicewright.engine.cutting.blocks import OURS, Grade, at, definition, load, ours, tuple_of
from dicewright.engine.cutting.names import assignments_in, children, everything_in, names_in
from dicewright.engine.cutting.sites import Sites

_CARD = f"{OURS}card"


class _Escapes(Exception):
    """The pile, or a hand from it, goes where its uses cannot be followed."""


def merge_cards(sites: Sites) -> None:
    """Where a variable holds only fresh piles, hand each one's deck what is asked of its cards, as a function."""
    if not any(_calls(node, "shuffled") for node in sites.nodes):
        return
    uses = _Uses(sites)
    for name in dict.fromkeys(name for value, name in uses.holders.items() if _calls(value, "shuffled")):
        with suppress(_Escapes):
            shuffles: list[Any] = uses.values_of(name)
            asked = [question for pile in uses.loads(name) for question in uses.of_pile(pile)]
            for call in shuffles if all(_calls(value, "shuffled") for value in shuffles) else ():
                ask = ast.Lambda(definition([_CARD], []).args, tuple_of(asked, call.lineno), **at(call.lineno))
                call.func.value = ours("merged", call.lineno, call.func.value, ask)
    for draw in uses.sized:
        draw.args[0] = ours("checked_size", draw.lineno, draw.args[0])
    for node in sites.nodes:
        sites.forget(node)


def _calls(node: Any, method: str) -> bool:
    return type(node) is ast.Call and type(node.func) is ast.Attribute and node.func.attr == method


class _Uses:
    """Each `of_` method gives expressions of one card, which between them are all that the use depends on.

    `holders` has the variable that each value is assigned to, and `sized` the draws that are taken to give a hand.
    """

    def __init__(self, sites: Sites) -> None:
        self._sites = sites
        pairs = [pair for node in sites.nodes for pair in assignments_in(node)]
        self.holders = {value: target.id for target, value in pairs if type(target) is ast.Name}
        self.sized: list[ast.Call] = []
        self._parents: dict[ast.AST, Any] = {part: node for node in sites.nodes for part in children(node)}
        self._names = [node for node in sites.nodes if type(node) is ast.Name]
        self._inner = {node.arg for node in sites.nodes if type(node) is ast.arg}
        self._inner.update(node.id for node in self._names if type(node.ctx) is not ast.Load)

    def values_of(self, name: str) -> list[ast.expr]:
        """All that a variable is given, if it is the function's own and gets them by plain assignment."""
        values = [value for value, holder in self.holders.items() if holder == name]
        stores = sum(node.id == name and type(node.ctx) is not ast.Load for node in self._names)
        if (
            stores > len(values)
            or name not in self._sites.assigned
            or name in (*self._sites.parameters, *self._sites.named)
        ):
            raise _Escapes
        return values

    def loads(self, name: str) -> list[ast.Name]:
        return [node for node in self._names if node.id == name and type(node.ctx) is ast.Load]

    def of_pile(self, pile: ast.Name) -> Iterator[ast.expr]:
        if (call := self._called(pile, "draw")) and all(word.arg == "name" for word in call.keywords):
            if ast.Starred in map(type, call.args):
                raise _Escapes
            if call.args and type(getattr(call.args[0], "value", None)) is not int:
                self.sized.append(call)
            if name := self.holders.get(call):
                self.values_of(name)
            for drawn in self.loads(name) if name else [call]:
                yield from self._of_hand(drawn) if call.args else self._of_card(drawn)
        elif not (self._is_counted(pile) or self._called(pile, "add")):
            raise _Escapes

    def _called(self, owner: ast.expr, method: str) -> ast.Call | None:
        call = self._parents.get(self._parents[owner])
        return call if call and _calls(call, method) and call.func.value is owner else None

    def _is_counted(self, node: ast.expr) -> bool:
        user = self._parents[node]
        return type(user) is ast.Call and user.args == [node] and self._sites.resolve(user.func) is len

    def _of_card(self, card: ast.expr) -> Iterator[ast.expr]:
        """The largest expression round it that depends on nothing else. That may be the card itself."""
        top = card
        while isinstance(user := self._parents[top], ast.expr) and type(user) is not ast.Starred:
            if self._sites.own_facts(user).grade > Grade.LOOKUP or not self._are_fixed(user, top):
                break
            top = user
        if type(user) is not ast.Expr:
            yield deepcopy(top, {id(card): load(_CARD, card.lineno)})

    def _of_hand(self, hand: ast.expr) -> Iterator[ast.expr]:
        user = self._parents[hand]
        if (call := self._called(hand, "count")) and len(call.args) == 1 and not call.keywords:
            wanted = call.args[0]
        elif type(user) is ast.Compare and user.comparators == [hand] and type(user.ops[0]) in (ast.In, ast.NotIn):
            wanted = user.left
        elif self._is_counted(hand) or type(user) is ast.Expr:
            return
        else:
            raise _Escapes
        if not self._is_fixed(wanted):
            raise _Escapes
        yield ours("shown", hand.lineno, load(_CARD, hand.lineno), deepcopy(wanted))

    def _are_fixed(self, user: ast.expr, but: ast.expr) -> bool:
        return all(self._is_fixed(part) for part in children(user) if part is not but)

    def _is_fixed(self, node: ast.AST) -> bool:
        is_pure = self._sites.facts(node).grade <= Grade.LOOKUP and ast.Starred not in map(type, everything_in(node))
        return is_pure and names_in(node)[0].isdisjoint(self._sites.variables | self._inner)
