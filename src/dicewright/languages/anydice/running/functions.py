"""A user's function: converting its arguments, and running its body once for each way that they can fall."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product

from dicewright.basics import limits
from dicewright.basics.errors import DicewrightError
from dicewright.basics.spans import Span
from dicewright.languages.anydice.operations import pools
from dicewright.languages.anydice.parsing import syntax
from dicewright.languages.anydice.running import narrowing
from dicewright.languages.anydice.running.run import Evaluate, Execute, Run, Variables
from dicewright.languages.anydice.running.scope import Needs
from dicewright.languages.anydice.values import rounding, sizes
from dicewright.languages.anydice.values.mixture import Mixture
from dicewright.languages.anydice.values.types import EMPTY, Dice, Value, as_dice

Branches = Sequence[tuple[Value, int]]


class Function:
    """`body` is the definition's block, compiled. `compile` compiles any expression in it."""

    def __init__(
        self, run: Run, definition: syntax.Definition, body: Execute, compile: Callable[[syntax.Expression], Evaluate]
    ) -> None:
        self._run, self._span, self._body = run, definition.span, body
        # Where a name repeats the first parameter wins, so the others get names that no program can spell.
        kinds: dict[str, str] = {}
        for at, (name, kind) in enumerate(definition.parameters):
            kinds[str(at) if name in kinds else name] = kind
        self._parameters = list(kinds.items())
        self._pattern = definition.pattern
        self.needs = Needs(definition.body, kinds)
        self._looks = cache(lambda name: narrowing.find_looks(definition.body, name))
        self._compile = cache(compile)

    def call(self, arguments: list[Value], caller: Variables, span: Span) -> Value:
        bound: Variables = {}
        expanding: list[tuple[str, str, Dice]] = []
        for (name, kind), value in zip(self._parameters, arguments, strict=True):
            if kind == "d":
                value = as_dice(value)
            elif kind == "s" and type(value) is int:
                value = (value,)
            elif (kind == "n" and type(value) is not int) or (kind == "s" and type(value) is Dice):
                expanding.append((name, kind, as_dice(value)))
            bound[name] = value
        if expanding:
            return self._expand(expanding, bound, caller | bound, span)
        result = self._body(caller | bound)
        return self._no_result() if result is None else result

    def _no_result(self) -> Dice:
        self._run.doubt(self._span, "this function ended without a result and gave the empty die")
        return EMPTY

    def _expand(self, expanding: list[tuple[str, str, Dice]], bound: Variables, shared: Variables, span: Span) -> Dice:
        """All branches work in `shared`, so one sees what those before it assigned."""
        run, body, dice = self._run, self._body, [dice for _, _, dice in expanding]
        if not all(each.faces for each in dice):
            return EMPTY
        fastest, *slower = names = [name for name, _, _ in expanding]
        first, *others = [self._branches(name, kind, each, names, shared) for name, kind, each in expanding]
        mixture = Mixture()
        numbers = mixture.numbers
        held = run.held = run.held + 200 * sum(map(len, [first, *others]))
        sizes.check_memory(held)
        for combination in product(*reversed(others)):
            share = 1
            for name, (value, weight) in zip(reversed(slower), combination, strict=True):
                bound[name] = value
                share *= weight
            for bound[fastest], weight in first:
                shared.update(bound)
                result = body(shared)
                if type(result) is int:
                    numbers[result] = numbers.get(result, 0) + weight * share
                else:
                    mixture.add(self._no_result() if result is None else result, weight * share)
                run.held = held
            if len(numbers) > len(first):
                limits.check_size(len(numbers), (weight * share).bit_length() + next(reversed(numbers)).bit_length())
            run.count_steps(len(first))
        return rounding.settle(mixture.die(), [*dice, *mixture.sources], span, run.precision)

    def _branches(self, name: str, kind: str, dice: Dice, expanding: list[str], variables: Variables) -> Branches:
        if kind == "n":
            return list(dice.total().items())
        lowest_first = self._run.settings.lowest_first
        looks = self._steady_looks(name, expanding, variables) if dice.count > 1 else None
        fewer = None if looks is None else narrowing.stand_ins(dice, looks, lowest_first)
        return fewer or pools.rolls(dice, lowest_first)

    def _steady_looks(self, name: str, expanding: list[str], variables: Variables) -> list[tuple[str, Value]] | None:
        """All that the body will ask of this roll, if that is known already and branches cannot affect each other."""
        run, looks, assigns = self._run, self._looks(name), self.needs.assigns
        if looks is None or name in assigns or not assigns.isdisjoint(run.inheritance.of(self._pattern)):
            return None
        if any(name in run.inheritance.of(pattern) for pattern in self.needs.calls):
            return None
        changing = assigns.union(expanding)
        if any(how in run.functions or not narrowing.is_steady(operand, changing) for how, operand in looks):
            return None
        try:
            return [(how, self._compile(operand)(variables)) for how, operand in looks]
        except DicewrightError:
            return None  # It is an error only if a branch gets that far.
