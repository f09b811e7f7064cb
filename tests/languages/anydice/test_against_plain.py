"""Generated programs give the same fractions as the slow, obvious interpreter."""

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from languages.anydice.plain_anydice import Refused, TooMuch, plain_outputs

from dicewright import DicewrightError, run_anydice

OPERATORS = ["+", "-", "*", "/", "^", "&", "|", "=", "!=", "<", "<=", ">", ">="]
COMPARISONS = OPERATORS[7:]
BUILT_INS = [
    *["absolute {}", "highest of {} and {}", "lowest of {} and {}", "{} contains {}", "count {} in {}", "sort {}"],
    *["reverse {}", "maximum of {}", "explode {}", "middle {} of {}", "highest {} of {}", "lowest {} of {}"],
    *["highest {} of {} and {}", "lowest {} of {} and {} and {}"],
]
DICE = [
    "d2",
    "d3",
    "2d3",
    "3d2",
    "4d3",
    "d{0,0,1}",
    "2d{-1,1,4}",
    "3d{1,1,2,9000}",
    "(-2)d2",
    "d{}",
    "d2d{}",
    "d{-2..1}",
]


class Writer:
    """Writes programs from a source of random numbers. Most run to their end; some are in error."""

    def __init__(self, random):
        self.random = random

    def one(self, *options):
        chosen = self.random.choice(options)
        return chosen() if callable(chosen) else chosen

    def several(self, make, least, most, joint=" "):
        return joint.join(make() for _ in range(self.random.randint(least, most)))

    def small(self):
        return str(self.random.randint(-1, 4))

    def sequence(self):
        parts = (self.small, self.small, lambda: f"{self.small()}..{self.small()}", lambda: f"3:{self.small()}")
        return "{" + self.several(lambda: self.one(*parts), 0, 3, ", ") + "}"

    def value(self, depth, names=(), calls=()):
        def inner():
            return self.value(self.random.randint(0, depth - 1), names, calls)

        def call(patterns):
            return "[" + self.one(*patterns).format(*[f"({inner()})" for _ in range(4)]) + "]"

        if not depth:
            return self.one(self.small, self.sequence, lambda: self.one(*DICE), lambda: self.one(*DICE), *names)
        return self.one(
            lambda: f"({inner()}) {self.one(*OPERATORS)} ({inner()})",
            lambda: f"{self.one('-', '+', '!', '#', 'd')} ({inner()})",
            lambda: f"({inner()}) d ({inner()})",
            lambda: f"{self.one(self.small, self.sequence)} @ ({inner()})",
            lambda: f"{{{inner()}, {inner()}}}",
            lambda: call(BUILT_INS),
            lambda: call(calls or BUILT_INS),
            lambda: call(calls or BUILT_INS),
        )

    def settings(self):
        return self.one(
            "",
            'set "position order" to "lowest first"',
            'set "position order" to "highest first"',
            f'set "explode depth" to {self.random.randint(1, 3)}',
        )

    def expressions(self):
        return f"{self.settings()} X: {self.value(3)} output X output #X"

    def number(self):
        """Something that is a number whenever N is one and S a sequence."""
        leaves = ("N", "N", "X", "Y", "#S", "1@S", "(S > 1)", self.small)
        return self.one(
            *leaves, lambda: f"({self.one(*leaves)} {self.one('+', '-', '*', '>', '=')} {self.one(*leaves)})"
        )

    def block(self, depth, last=""):
        def may_end():
            return self.block(depth - 1, self.one("", self.result))

        calls = ["f {} and {}", "g {}", "h"]
        statements = [
            lambda: f"{self.one('X', 'Y', 'N')}: {self.number()}",
            lambda: f"D: {self.value(1, ['N', 'S', 'D', 'X'], calls)}",
        ]
        if depth:
            statements += [
                lambda: f"if {self.number()} {may_end()}",
                lambda: f"if {self.number()} {self.block(depth - 1)} else {may_end()}",
                lambda: f"loop {self.one('X', 'Y')} over {self.one('S', self.sequence)} {self.block(depth - 1)}",
            ]
        return "{ " + self.several(lambda: self.one(*statements), 0, 2) + f" {last} }}"

    def result(self):
        calls = ["[f N-1 and S]", "[f d2 and X]", "[g d3]", "[g Y]", "[h]", "D", "d2", "0"]
        return f"result: {self.number()} {self.one('+', '+', '*')} {self.one(*calls)}"

    def functions(self):
        """Recursion, dynamic scope, branches that share variables, and changes between two calls."""
        signatures = ["f N:n and S:s", self.one("g N:n", "g S:s", "g D:d", "g D", "g X:n"), "h"]

        def define(signature):
            return f"function: {signature} {self.block(2, self.result())}"

        def depth():
            return f'set "maximum function depth" to {self.random.randint(1, 4)}'

        def change():
            return self.one(
                depth, self.settings, "", "X: X + 1", "Y: 3", "S: {3}", lambda: define(self.one(*signatures))
            )

        call = self.one("[f d2 and 2d2]", "[f 1 and {1,2}]", "[f {1,1} and d3]", "[g 2d2]", "[g 2]", "[h]")
        outputs = self.several(lambda: f"output {call} output [h] {change()}", 2, 3, "\n")
        return "\n".join(["N: 1 X: 0 Y: 2 S: {2,1} D: d2", depth(), *map(define, signatures), outputs])

    def look(self, by_position):
        operand = self.one(self.small, self.small, self.small, "T", "T + 1", "-T", "K", "M", self.sequence, "d2")
        if by_position:
            return self.one(f"({self.one('1', '2', 'T', '{1,2}', '{2,9}', 'K')})@R", "#R")
        return self.one(
            f"(R {self.one(*COMPARISONS)} {operand})",
            f"({operand} {self.one(*COMPARISONS)} R)",
            f"[count {operand} in R]",
            f"[count R in {operand}]",
            f"[R contains {operand}]",
            "#R",
        )

    def narrow_functions(self):
        """Bodies that see little of a roll, and near misses that see more than they seem to."""
        by_position = self.random.random() < 0.4
        trap = self.one(*[""] * 8, "T: T + 1", "C: C + 1", "C: [peek]", "R: {R, 2}", "C: 0 + R", "C: 3@R", "C: R > 2")
        override = self.one(*[""] * 8, "function: count A:s in B:s { result: 1@B }")
        looks = self.several(lambda: f"{self.one('1', '5', '25')} * {self.look(by_position)}", 1, 3, " + ")
        return f"""{self.settings()} T: 2 C: 0 {override}
            function: peek {{ result: 2@R }}
            function: f R:s K:n M:n {{ {trap} result: 100 * C + {looks} }}
            output [f {self.one("3d4", "4d{1,2,2,4}", "3d{-2..2}")} ({self.one("2", "d3")}) 1]"""


def check(program):
    try:
        expected = plain_outputs(program)
    except TooMuch:
        reject()
    except Refused:
        with pytest.raises(DicewrightError):
            run_anydice(program)
        return
    assert [dict(output.odds()) for output in run_anydice(program)] == expected, program


writers = st.randoms(use_true_random=True).map(Writer)


@settings(max_examples=600)
@given(writers)
def test_operators_and_built_ins(writer):
    check(writer.expressions())


@settings(max_examples=200)
@given(writers)
def test_kept_results_of_calls_change_nothing(writer):
    check(writer.functions())


@settings(max_examples=200)
@given(writers)
def test_standing_in_for_rolls_changes_nothing(writer):
    check(writer.narrow_functions())


@settings(max_examples=150)
@given(
    st.lists(st.integers(-3, 6) | st.just(10**6), min_size=1, max_size=4),
    st.integers(1, 5),
    st.lists(st.integers(0, 6), max_size=5),
    st.sampled_from(["highest first", "lowest first"]),
)
def test_any_positions_of_a_pool(faces, count, positions, order):
    check(f'set "position order" to "{order}" output {braced(positions)} @ {count}d{braced(faces)}')


@settings(max_examples=150)
@given(
    st.lists(st.integers(-4, 5), min_size=1, max_size=6),
    st.lists(st.integers(-3, 6) | st.sampled_from([10**6, -(10**20)]), min_size=1, max_size=4),
)
def test_a_rolled_number_of_dice(counts, faces):
    check(f"output (d{braced(counts)})d{braced(faces)}")


@settings(max_examples=60)
@given(*[st.lists(st.integers(-20, 20), min_size=12, max_size=30)] * 2, st.sampled_from(OPERATORS))
def test_operators_on_dice_with_many_faces(left, right, symbol):
    check(f"output d{braced(left)} {symbol} d{braced(right)}")


def braced(numbers):
    return "{" + ", ".join(map(str, numbers)) + "}"
