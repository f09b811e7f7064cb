"""Each rule of the language, with an answer worked out from the rule."""

import pytest
from languages.anydice.programs import chances, odds

from dicewright import run_anydice

EMPTY = []
LOWEST = 'set "position order" to "lowest first" '
TWO_D2 = [2, 3, 3, 4]

PRECEDENCE = {
    "-3^2": 9,
    "2^3^2": 64,
    "1|0&0": 0,
    "1+2*3^2": 19,
    "10-3-2": 5,
    "24/4/2": 3,
    "3>2>1": 0,
    "1+1=2&3": 1,
    "2@123^2": 4,
    "#3d2": [1, 2],
    "1@2d2": [1, 2, 2, 2],
    "#(2d2d3)": 1,
    "-!#-+12": 0,
    "d d2": [1, 2],
    "d-2": [-2, -1],
    "1" + "+1" * 9 + "-2": 8,
}
SEQUENCES = {
    "{1, 2, {2, 3}}": [1, 2, 2, 3],
    "{d{1, 1, 5}}": [1, 5],
    "1@{2d6}": 2,
    "#{2d6}": 11,
    "{1 . . 3}": [1, 2, 3],
    "{3..1}": EMPTY,
    "{1..2:2} = {1, 2, 1, 2}": 1,
    "{1:0, 2:-1, 3}": 3,
    "{{1,1}..{1,2}:{1,1}} = {2, 3, 2, 3}": 1,
    "#{{}:10^30}": 0,
}
DICE = {
    "d0": 0,
    "d{1, 1, 2}": [1, 1, 2],
    "#(1d(3d6))": 3,
    "#(2d(3d6))": 2,
    "#(0d6)": 1,
    "0d6": 0,
    "{1,1}d2": TWO_D2,
    "-2d2": [-2, -3, -3, -4],
    "1@(-2d2)": [-1, -1, -1, -2],
    "d2d2": {1: 2, 2: 3, 3: 2, 4: 1},
    "d{-1, 0, 1}d2": [-2, -1, 0, 0, 1, 2],
    "d2 - d2": [-1, 0, 0, 1],
}
OPERATORS = {
    "-7/2": -3,
    "7/-2": -3,
    "-7/-2": 3,
    "7/0": 0,
    "6/d{0, 2}": [0, 3],
    "2^-1": 0,
    "-1^-3": -1,
    "1^-5": 1,
    "0^0": 1,
    "-1^(10^100)": 1,
    "2^64 + 1": 2**64 + 1,
    "2&3": 1,
    "0|-4": 1,
    "d{0, 5} & d{0, 7}": [0, 0, 0, 1],
    "{1, 2} * {3, 4}": 21,
    "{2, 5, 6} > 4": 2,
    "4 > {2, 5, 6}": 1,
    "{1, 9} < {2, 0}": 1,
    "{1} < {1, 0}": 1,
    "d4 <= {1, 2}": [1, 1, 1, 0],
    "2d2 = 3": [0, 1],
    "#+{1, 2}": 2,
    "-{1, 2}": -3,
    "#-(3d6)": 3,
    "!{1, -1}": 1,
    "!(2d{0, 1})": [1, 0, 0, 0],
    "#-120": 3,
    "#0": 1,
    "#(10^5000)": 5001,
}
SELECTION = {
    "2@{7, 8, 9}": 8,
    "{0, 1, 1, 4}@{7, 8, 9}": 14,
    "1@-456": -4,
    "{1, 3, 4}@456": 10,
    "{1, 2}@2d2": TWO_D2,
    "{1, 1}@2d2": [2, 4, 4, 4],
    "{1, 3}@3d2": {2: 1, 3: 6, 4: 1},
    "3@2d6": 0,
}
THE_EMPTY_DIE = {
    "d{}": EMPTY,
    "d{} + 2": 2,
    "d{} - d2": [-1, -2],
    "{1, 2} | d{}": 1,
    "d{} + {1, 2}": 3,
    "#(d{} + 3d6)": 1,
    "d{} + d{}": EMPTY,
    **{f"2 {symbol} d{{}}": EMPTY for symbol in ["*", "/", "^", "&", "=", "<", "d", "@"]},
    "0d{}": EMPTY,
    "-d{}": EMPTY,
    "!d{}": EMPTY,
    "#d{} + #(3d{})": 0,
    "{d{}, 4}": 4,
    "#(d2d{}) + #(d{}d2)": 2,
    "1@(d2d{})": EMPTY,
    "2@(d2d{})": 0,
}
BUILT_INS = {
    "[absolute d{-2, 1, 2}]": [1, 2, 2],
    "[highest of 3 and d4]": [3, 3, 3, 4],
    "[lowest of 3 and {1, 1}]": 2,
    "[{1, 2} contains 2]": 1,
    "[2d2 contains 2]": [0, 1, 1, 1],
    "[count {1, 1, 2} in {1, 1, 3}]": 4,
    "[count {2, 2} in 2d2]": [0, 2, 2, 4],
    "[sort {1, 3, 2}] = {3, 2, 1}": 1,
    "[reverse {1, 3, 2}] = {2, 3, 1}": 1,
    "[reverse {}]": 0,
    "[maximum of 3d6]": 18,
    "[maximum of d{}]": 0,
    "[highest 1 of 2d2]": [1, 2, 2, 2],
    "[lowest 1 of 2d2]": [1, 1, 1, 2],
    "[middle 1 of 2d2]": [1, 2, 2, 2],
    "[highest 0 of 2d2]": 0,
    "[highest 9 of 2d2]": TWO_D2,
    "[highest 1 of d{}]": EMPTY,
    "[highest 2 of 1 and 5 and d{0, 9}]": [6, 14],
    "[explode d2]": {1: 4, 3: 2, 5: 1, 6: 1},
    "[explode d{}]": EMPTY,
}
EXPRESSIONS = PRECEDENCE | SEQUENCES | DICE | OPERATORS | SELECTION | THE_EMPTY_DIE | BUILT_INS


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_expression(expression):
    assert odds(f"output {expression}") == chances(EXPRESSIONS[expression])


# Each branch appends a digit to the shared ORDER, and only the last one gives a result.
ORDER = "ORDER: 0 function: f {0} {{ ORDER: ORDER * 100 + {1} if #ORDER = {2} {{ result: ORDER }} }} output [f {3}]"
PROGRAMS = {
    "a change of class ends a token": ("N:2 SIDES:2 output NdSIDES", TWO_D2),
    "comments span lines": ("\\ one\ntwo \\ output\\ \\3", 3),
    "keywords name functions": ("function: if A to result output { result: A } output [if 4 to result output]", 4),
    "a signature may be empty": ("function: { result: 5 } output []", 5),
    "an argument reads on": ("function: f A { result: A } output [f 1 -2] + [f 2 d1]", 1),
    "arguments may touch": ("function: f A B { result: A * B } output [f 2 3] + [f d1 2d1] + [f 2 #12]", 12),
    "the first true clause runs": ("if 0 { X: 1 } else if -1 { X: 2 } else if 1 { X: 3 } else { X: 4 } output X", 2),
    "a loop reads its sequence once": ("S: {1, 2} loop N over S { S: {S, N} } output #S", 4),
    "a loop variable outlives its loop": ("loop N over {1, 7} {} output N", 7),
    "unknown names may go unreached": ("if 0 { output [nothing X] } output 1", 1),
    "a result leaves a loop": ("function: f { loop N over {3, 4} { result: N } } output [f]", 3),
    "a definition replaces a built-in": ("function: absolute X { result: 9 } output [absolute 1]", 9),
    "lookup is at call time": (
        "function: a { result: [b] } function: b { result: 1 } X: [a] function: b { result: 5 } output X + [a]",
        6,
    ),
    "the first of two parameters wins": ("function: f A:n A:n { result: A } output [f 7 1d6]", 7),
    "the second still expands": ("C: 0 function: f A:n A:n { C: C + 1 result: C } output [f 7 1d3]", [1, 2, 3]),
    "a number becomes a sequence": ("function: f S:s { result: #S } output [f 123]", 1),
    "a sequence becomes one face": ("function: f D:d { result: D } output [f {1, 2}]", 3),
    "a pool stays a pool": ("function: f D:d { result: #D } output [f 3d6]", 3),
    "a result keeps its type": ("function: f N:n { result: {N, 5} } output [f 1]", [1, 5]),
    "a summed sequence is an expansion": ("function: f N:n { result: {N, 5} } output [f {1, 2}]", 8),
    "an expansion remembers its roll": ("function: f N:n { result: N - N } output [f d6]", 0),
    "a branch spreads its weight": ("function: f N:n { result: dN } output [f d2]", [1, 1, 1, 2]),
    "empty branches are dropped": ("function: f N:n { if N > 1 { result: N } } output [f d3]", [2, 3]),
    "an empty argument gives the empty die": ("function: f N:n { result: 1 } output [f d{}]", EMPTY),
    "the leftmost changes fastest": (ORDER.format("A:n B:n", "10 * A + B", 8, "d2 1d2"), 11_21_12_22),
    "rolls descend": (ORDER.format("S:s", "10 * 1@S + 2@S", 12, "2d3"), 33_32_31_22_21_11),
    "or ascend": (LOWEST + ORDER.format("S:s", "10 * 1@S + 2@S", 12, "2d3"), 11_12_13_22_23_33),
    "a single die ascends": (ORDER.format("S:s", "10 + S", 6, "d3"), 11_12_13),
    "parameters are bound afresh": ("function: f A:n B:n { B: B + 1 result: B } output [f d3 5]", 6),
    "a callee sees its caller": (
        "function: b { result: X } function: a X:n { result: [b] } output [a d2] + 10 * [a 7]",
        [71, 72],
    ),
    "nothing reaches the caller": ("X: 1 function: f { X: 2 result: 0 } output [f] + X", 1),
    "a sum survives the depth": ('set "maximum function depth" to 4 function: f { result: 1 + [f] } output [f]', 4),
    "a product does not": ("function: f { result: 2 * [f] } output [f]", EMPTY),
    "the depth is 10 at first": ("function: f { result: 1 + [f] } output [f]", 10),
    "the same call is cut off only where it is too deep": (
        'set "maximum function depth" to 2 function: g { result: 10 + [absolute 1] } function: f { result: [g] }'
        "output [g] * 10000 + [f] * 100 + [g]",
        11_10_11,
    ),
    "a variable that may be assigned is still inherited": (
        "function: f N:n { if N { X: 5 } loop Y over {} {} result: X + Y }"
        "X: 1 Y: 0 A: [f 0] X: 2 B: [f 0] Y: 1 output A * 100 + B * 10 + [f 0]",
        123,
    ),
    "a built-in counts as a call": (
        'set "maximum function depth" to 1 function: f { result: [absolute 1] } output [f]',
        EMPTY,
    ),
    "arguments are at the caller's depth": ('set "maximum function depth" to 1 output [absolute [absolute -1]]', 1),
    "explosions ignore the function depth": (
        'set "maximum function depth" to 1 set "explode depth" to 3 output [explode d1]',
        4,
    ),
    "lowest first on digits": (LOWEST + "output 1@456", 6),
    "lowest first on dice": (LOWEST + "output 1@2d2", [1, 1, 1, 2]),
    "lowest first in sort": (LOWEST + "output 1@[sort {2, 1, 3}]", 1),
    "but not on sequences": (LOWEST + "output 1@{2, 1, 3}", 2),
    "nor in highest": (LOWEST + "output [highest 1 of 2d2]", [1, 2, 2, 2]),
}


@pytest.mark.parametrize("rule", PROGRAMS)
def test_program(rule):
    program, expected = PROGRAMS[rule]
    assert odds(program) == chances(expected)


def labels(program):
    return [output.name for output in run_anydice(program)]


def test_outputs_are_counted_named_or_not():
    assert labels('output 1 output 2 named "a\\b" output 3 output 4 named "a\\b"') == [
        "output 1",
        "a\\b",
        "output 3",
        "a\\b",
    ]


def test_variables_in_a_label():
    program = 'N: -3 S: {1} A: d8 B: 3d8 C: d{2, 3} D: 2dC output 1 named "[N] [S] [A] [B] [C] [D] [n] [N+1] [[N]]"'
    assert labels(program) == ["-3 {?} d8 3d8 d{?} 2d{?} [n] [N+1] [-3]"]


def test_a_number_too_long_for_python_to_print_is_still_a_label():
    assert labels('N: 10^5000 output 1 named "[N]"') == ["1" + "0" * 5000]


def test_a_program_may_have_no_output():
    assert run_anydice("\\ nothing \\ X: 1") == []


def test_text_pasted_from_a_blog():
    first, second = run_anydice('\ufeffoutput 7 – 2\u00a0× 3 named “a – d6″\r\noutput −1 named "the “best” roll"\r\n')
    assert (first.name, dict(first.odds())) == ("a – d6", {1: 1})
    assert (second.name, dict(second.odds())) == ("the “best” roll", {-1: 1})


def test_a_big_pool_that_is_only_counted_needs_no_listing():
    program = "function: hits R:s { result: (R >= 8) + [count 10 in R] } output [hits 50d10]"
    assert odds(program) == odds("output 50d{0:7, 1:2, 2}")


def test_nor_does_one_whose_top_dice_are_read():
    assert odds("function: top R:s { result: 1@R + 2@R } output [top 40d20]") == odds("output [highest 2 of 40d20]")


def test_repeated_calls_are_worked_out_once():
    program = """set "maximum function depth" to 200
        function: fib N:n { if N < 2 { result: N } result: [fib N - 1] + [fib N - 2] } output [fib 100]"""
    assert odds(program) == {354224848179261915075: 1}
