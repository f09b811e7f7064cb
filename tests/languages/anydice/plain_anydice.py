"""The slow, obvious AnyDice: it walks the tree, lists every roll in fractions, and keeps nothing.

It shares only the parser with the real interpreter. Built-in functions expand their arguments like any other.
"""

import operator
from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod, trunc
from typing import NamedTuple

from dicewright.basics.spans import SourceText
from dicewright.languages.anydice.parsing import syntax
from dicewright.languages.anydice.parsing.grammar import parse


class Refused(Exception):
    """The program is in error."""


class TooMuch(Exception):
    """The program is too much work to do this way."""


class Pool:
    def __init__(self, weights, count=1):
        whole = sum(weights.values())
        self.chances = {face: Fraction(weights[face], whole) for face in sorted(weights)}
        self.count = count


class Function(NamedTuple):
    parameters: list
    body: object


NOTHING = Pool({}, 0)
COMPARE = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def calculate(symbol, a, b):
    if symbol in COMPARE:
        return int(COMPARE[symbol](a, b))
    if symbol == "/":
        return trunc(Fraction(a, b)) if b else 0
    if symbol == "^":
        if a == 0 and b < 0:
            raise Refused
        if abs(b) > 50 or abs(a) > 10**6:
            raise TooMuch
        return trunc(Fraction(a) ** b)
    return {"+": a + b, "-": a - b, "*": a * b, "&": int(bool(a and b)), "|": int(bool(a or b))}[symbol]


def number(value):
    if isinstance(value, Pool):
        raise Refused
    return sum(value) if isinstance(value, tuple) else value


def as_pool(value):
    return value if isinstance(value, Pool) else Pool({number(value): 1})


def gather(pairs):
    weights = Counter()
    for face, chance in pairs:
        weights[face] += chance
        if chance.denominator.bit_length() > 2_000:
            raise TooMuch
    return Pool(weights) if weights else NOTHING


class Plain:
    def __init__(self, effort):
        self.effort, self.depth, self.outputs = effort, 0, []
        self.settings = {"position order": "highest first", "maximum function depth": 10, "explode depth": 2}
        self.functions = {}
        for pattern, kinds, body in [
            ("absolute _", "n", abs),
            ("highest of _ and _", "nn", max),
            ("lowest of _ and _", "nn", min),
            ("_ contains _", "sn", lambda s, x: int(x in s)),
            ("count _ in _", "ss", lambda v, s: sum(a == b for a in v for b in s)),
            ("sort _", "s", self.sort),
            ("reverse _", "s", lambda s: s[::-1] if s else 0),
            ("maximum of _", "d", lambda d: max(self.total(d).chances, default=0)),
            ("explode _", "d", lambda d: self.explode(self.total(d), self.settings["explode depth"])),
            ("middle _ of _", "nd", lambda n, d: self.keep("middle", n, [d])),
            *[
                (f"{end} _ of _" + " and _" * more, "nd" + "d" * more, lambda n, *d, end=end: self.keep(end, n, d))
                for end in ("highest", "lowest")
                for more in range(3)
            ],
        ]:
            self.functions[pattern] = Function(list(enumerate(kinds)), body)

    def spend(self, effort):
        self.effort -= effort
        if self.effort < 0:
            raise TooMuch

    def sort(self, numbers):
        return tuple(sorted(numbers, reverse=self.settings["position order"] == "highest first"))

    def throws(self, *pools):
        """Every way for each die to fall, with its chance."""
        self.spend(sum(pool.count for pool in pools))
        dice = [pool.chances.items() for pool in pools for _ in range(pool.count)]
        self.spend(prod(map(len, dice)))
        return [([face for face, _ in throw], prod(chance for _, chance in throw)) for throw in product(*dice)]

    def total(self, pool):
        return pool if pool.count <= 1 else gather((sum(faces), chance) for faces, chance in self.throws(pool))

    def keep(self, which, count, pools):
        def kept(faces):
            while len(faces) > max(count, 0):
                low = which == "highest" or (which == "middle" and (len(faces) - count) % 2)
                faces = faces[1:] if low else faces[:-1]
            return sum(faces)

        if not all(pool.chances for pool in pools):
            return NOTHING
        return gather((kept(sorted(faces)), chance) for faces, chance in self.throws(*pools))

    def explode(self, die, times):
        if not times or not die.chances:
            return die if die.chances else NOTHING
        top = max(die.chances)
        more = [
            (top + face, die.chances[top] * chance) for face, chance in self.explode(die, times - 1).chances.items()
        ]
        return gather([*[(face, chance) for face, chance in die.chances.items() if face != top], *more])

    def mix(self, branches):
        def faces(value):
            chances = self.total(as_pool(value)).chances
            self.spend(len(chances))
            return chances.items()

        return gather((face, weight * chance) for value, weight in branches for face, chance in faces(value))

    def dice(self, left, right):
        if isinstance(right, int):
            self.spend(abs(right))
            right = tuple(range(1, right + 1)) or tuple(range(right, 0)) or (0,)
        if isinstance(right, tuple):
            right = Pool(Counter(right)) if right else NOTHING
        if isinstance(left, Pool):
            if not (left.chances and right.chances):
                return Pool({}, 1)
            return self.mix((self.dice(n, right), chance) for n, chance in self.total(left).chances.items())
        count = number(left)
        if count == 1:
            return right
        if not right.chances:
            return NOTHING
        if count == 0:
            return Pool({0: 1})
        self.spend(abs(count))
        sign = 1 if count > 0 else -1
        return Pool({sign * face: chance for face, chance in self.total(right).chances.items()}, abs(count))

    def select(self, where, value):
        if isinstance(where, Pool):
            raise Refused
        positions = where if isinstance(where, tuple) else (where,)

        def picked(items):
            return sum(items[position - 1] for position in positions if 1 <= position <= len(items))

        if isinstance(value, tuple):
            return picked(value)
        if isinstance(value, int):
            digits = [int(digit) * (-1 if value < 0 else 1) for digit in str(abs(value))]
            return picked(digits if self.settings["position order"] == "highest first" else digits[::-1])
        if not value.chances:
            return Pool({0: 1}) if value.count and 1 not in positions else NOTHING
        return gather((picked(self.sort(faces)), chance) for faces, chance in self.throws(value))

    def binary(self, symbol, left, right):
        if symbol in "d@":
            return self.dice(left, right) if symbol == "d" else self.select(left, right)
        if isinstance(left, Pool) or isinstance(right, Pool):
            both = [self.total(as_pool(left)), self.total(as_pool(right))]
            if not all(die.chances for die in both):
                if symbol not in "+-|" or not any(die.chances for die in both):
                    return NOTHING
                both = [die if die.chances else Pool({0: 1}) for die in both]
            return gather((calculate(symbol, *faces), chance) for faces, chance in self.throws(*both))
        if symbol not in COMPARE:
            return calculate(symbol, number(left), number(right))
        if type(left) is type(right):
            return int(COMPARE[symbol](left, right))
        pairs = [(each, right) for each in left] if isinstance(left, tuple) else [(left, each) for each in right]
        return sum(calculate(symbol, *pair) for pair in pairs)

    def prefix(self, symbol, value):
        if symbol in "+d":
            return value if symbol == "+" else self.dice(1, value)
        if symbol == "#":
            return value.count if isinstance(value, Pool) else len(str(abs(value)) if isinstance(value, int) else value)
        if not isinstance(value, Pool):
            return -number(value) if symbol == "-" else int(number(value) == 0)
        if symbol == "-" and value.chances:
            return Pool({-face: chance for face, chance in value.chances.items()}, value.count)
        return gather((int(face == 0), chance) for face, chance in self.total(value).chances.items())

    def evaluate(self, node, variables):
        self.spend(1)
        match node:
            case syntax.Number():
                return node.value
            case syntax.Variable():
                if node.name not in variables:
                    raise Refused
                return variables[node.name]
            case syntax.Prefixed():
                value = self.evaluate(node.operand, variables)
                for each in node.operators:
                    value = self.prefix(each.symbol, value)
                return value
            case syntax.Chain():
                value = self.evaluate(node.first, variables)
                for each, right in node.steps:
                    value = self.binary(each.symbol, value, self.evaluate(right, variables))
                return value
            case syntax.Sequence():
                return tuple(element for part in node.parts for element in self.part(part, variables))
        return self.call(node.pattern, [self.evaluate(argument, variables) for argument in node.arguments], variables)

    def part(self, node, variables):
        value = self.evaluate(node.first, variables)
        if node.last:
            low, high = number(value), number(self.evaluate(node.last, variables))
            self.spend(max(0, high - low))
            value = tuple(range(low, high + 1))
        elif not isinstance(value, tuple):
            value = tuple(self.total(as_pool(value)).chances)
        times = max(0, number(self.evaluate(node.times, variables))) if node.times else 1
        self.spend(len(value) * times)
        return value * times if value else ()

    def options(self, kind, value):
        """What a parameter is bound to, with each chance, and whether that is an expansion."""
        if kind == "n" and not isinstance(value, int):
            return list(self.total(as_pool(value)).chances.items()), True
        if kind == "s" and isinstance(value, Pool):
            rolls = Counter()
            for faces, chance in self.throws(value) if value.chances else []:
                rolls[self.sort(faces)] += chance
            descending = value.count > 1 and self.settings["position order"] == "highest first"
            return sorted(rolls.items(), reverse=descending), True
        return [
            (as_pool(value) if kind == "d" else (value,) if kind == "s" and type(value) is int else value, 1)
        ], False

    def call(self, pattern, arguments, caller):
        if pattern not in self.functions:
            raise Refused
        if self.depth >= self.settings["maximum function depth"]:
            return NOTHING
        parameters, body = self.functions[pattern]
        options = [self.options(kind, value) for (_, kind), value in zip(parameters, arguments, strict=True)]
        variables, branches = dict(caller), []
        self.depth += 1
        for backwards in product(*[values for values, _ in reversed(options)]):
            self.spend(1)
            values = [value for value, _ in reversed(backwards)]
            variables.update(reversed([(name, value) for (name, _), value in zip(parameters, values, strict=True)]))
            result = body(*values) if callable(body) else self.execute(body, variables)
            branches.append((NOTHING if result is None else result, prod(chance for _, chance in backwards)))
        self.depth -= 1
        return self.mix(branches) if any(expands for _, expands in options) else branches[0][0]

    def blocks(self, node, variables):
        """The blocks that an `if` or a `loop` runs."""
        if isinstance(node, syntax.Loop):
            numbers = self.evaluate(node.over, variables)
            if not isinstance(numbers, tuple):
                raise Refused
            for variables[node.name] in numbers:
                yield node.body
            return
        for condition, block in node.clauses:
            value = self.evaluate(condition, variables)
            if not isinstance(value, int):
                raise Refused
            if value:
                yield block
                return
        yield node.otherwise

    def execute(self, block, variables):
        for node in block:
            match node:
                case syntax.Result():
                    return self.evaluate(node.value, variables)
                case syntax.Assign():
                    variables[node.name] = self.evaluate(node.value, variables)
                case syntax.If() | syntax.Loop():
                    for inner in self.blocks(node, variables):
                        if (result := self.execute(inner, variables)) is not None:
                            return result
                case syntax.Definition():
                    self.functions[node.pattern] = Function(node.parameters, node.body)
                case syntax.Set():
                    given = node.value
                    self.settings[node.setting.text] = getattr(given, "text", None) or self.evaluate(given, variables)
                case syntax.Output():
                    value = self.evaluate(node.value, variables)
                    die = self.dice(1, value) if isinstance(value, tuple) else as_pool(value)
                    self.outputs.append(self.total(die).chances)
        return None


def plain_outputs(text, effort=20_000):
    """The chances of each output."""
    plain = Plain(effort)
    plain.execute(parse(SourceText(text)), {})
    return plain.outputs
