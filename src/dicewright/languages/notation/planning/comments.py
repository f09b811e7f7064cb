"""Words that were left as a comment: each one that might have been meant to act is named, or refused."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from dicewright.basics.spans import Span
from dicewright.languages.notation.dialects import AVRAE, ROLL20, TARGET
from dicewright.languages.notation.parsing.patterns import DICE_IN_WORDS, MODIFIERS, Pattern
from dicewright.languages.notation.parsing.phrases import keeps_at
from dicewright.languages.notation.parsing.syntax import Parsed
from dicewright.languages.notation.source import Source
from dicewright.languages.notation.trees import bottom_up

_LONGEST_COMMENT = 500
_MOST_DOUBTS = 12


class _Said(NamedTuple):
    """What a spelling is made from: the whole roll, its first dice, the words in doubt and the number in them."""

    roll: str
    dice: str
    words: str
    number: int
    dialect: str | None


_Spell = Callable[[_Said], list[str]]
"""The platforms' ways to write what the words say."""


class _Doubt(NamedTuple):
    """If `plain` matches too, straight after the roll, the words cannot be meant as a comment.

    They only describe a roll that has one of the modifiers in `done`.
    """

    words: str
    purpose: str
    spell: _Spell
    plain: str = ""
    done: str = ""


def _after_dice(*modifiers: str) -> _Spell:
    """Modifiers for the first dice, with {} for the number."""
    return lambda said: [said.roll.replace(said.dice, said.dice + each.format(said.number), 1) for each in modifiers]


def _whole(*forms: str) -> _Spell:
    """Whole rolls, with R for the roll, D for its first dice, W for the words and N for the number."""

    def spell(said: _Said) -> list[str]:
        parts = {"R": said.roll, "D": said.dice, "W": said.words, "N": str(said.number)}
        return ["".join(parts.get(char, char) for char in form) for form in forms]

    return spell


def _best_of_two(end: str) -> _Spell:
    def spell(said: _Said) -> list[str]:
        if re.fullmatch(r"1?[dw]\d+", said.dice, re.I):
            return [said.roll.replace(said.dice, f"2{said.dice.removeprefix('1')}k{end}1", 1)]
        return _whole(f"{{R,R}}k{end}1", f"(R,R)k{end}1")(said)

    return spell


def _counting(said: _Said) -> list[str]:
    """Roll20 reads cs too, but only marks the dice."""
    return _after_dice(">{}" if said.dialect == ROLL20 else "cs>={}")(said)


def _exploding(said: _Said) -> list[str]:
    top = said.dice.lower().rpartition("d")[2]
    if _ANY_NUMBER.search(said.words):
        return _after_dice("!{}", "x{}", "e{}")(said)
    return _after_dice("!", "x", "e{}")(said._replace(number=int(top) if top.isdigit() else 0))


def _rerolling_up_to(said: _Said) -> list[str]:
    return _after_dice("rr<={}", "r<={}", f"rr<{said.number + 1}")(said)


_N = r"\d{1,9}+"
_ON = rf"(?: ++(?:on|all|any|the|a)\b)*+(?: ++{_N}'?s?| ++ones)?"
_REROLL, _EXPLODE = rf"re-?roll(?:s|ing)?{_ON}", rf"explod(?:es?|ing)(?: dice)?{_ON}"
_ENDS = r" *+(?:$|[,.;)]|(?:and|or|drop|keep|once|until)\b)"
_COUNT = rf"count(?:ing)? ++{_N}(?:\+| or (?:more|higher|better))"
_KEEPS, _EXPLOSIONS, _COUNTS = "kh kl k dh dl d ph pl", "! !! !p x xo e", f"cs {TARGET}"
_COUNTING = "counting the dice of {} or more"

_DOUBTS = (
    _Doubt(rf"t{_N}", _COUNTING, _counting, plain="t"),
    _Doubt(rf"ie(?:{_N})?", "exploding", _exploding, plain=r"ie\d"),
    _Doubt(rf"ir{_N}", "rerolling {} or less", _rerolling_up_to, plain="ir"),
    _Doubt(_COUNT, _COUNTING, _counting, plain=_COUNT, done=_COUNTS),
    _Doubt(rf"(?:successes|hits|tn|target|difficulty|diff)(?: on)? *+{_N}\+?", _COUNTING, _counting, done=_COUNTS),
    _Doubt(
        "successes",
        "counting, say, the dice of 5 or more",
        lambda said: _counting(said._replace(number=5)),
        done=_COUNTS,
    ),
    _Doubt(_REROLL, "rerolling each {} once", _after_dice("ro{}", "r{}"), rf"{_REROLL}(?<=[\ds]){_ENDS}", "r ro rr"),
    _Doubt(_EXPLODE, "exploding", _exploding, plain=_EXPLODE + _ENDS, done=_EXPLOSIONS),
    _Doubt("half|halved?|halves|resistance|resisted", "halving", _whole("floor((R)/2)", "(R)//2")),
    _Doubt("doubled?|twice|vulnerable|vulnerability", "doubling", _whole("2*(R)")),
    _Doubt("tripled?", "tripling", _whole("3*(R)")),
    _Doubt("crit|critical", "rolling the dice twice", _whole("R+D")),
    _Doubt("advantage|adv", "the higher of two rolls", _best_of_two("h"), done=_KEEPS),
    _Doubt("disadvantage|disadv|dis", "the lower of two rolls", _best_of_two("l"), done=_KEEPS),
    _Doubt(
        "drop(?:ping)?|discard|lowest|lower|worst", "dropping the lowest die", _after_dice("dl1", "pl1"), done=_KEEPS
    ),
    _Doubt("keep(?:ing)?|highest|higher|best", "keeping the highest die", _after_dice("kh1"), done=_KEEPS),
    _Doubt(
        rf"(?:minimum|at least|no less than)(?: of)?(?: {_N})?|min\.? ?{_N}",
        "a total of at least {}",
        _whole("max(R,N)", "{R,N}kh1", "(R,N)kh1"),
    ),
    _Doubt(
        rf"(?:maximum|at most|no more than)(?: of)? {_N}|max\.? ?{_N}",
        "a total of at most {}",
        _whole("min(R,N)", "{R,N}kl1", "(R,N)kl1"),
    ),
    _Doubt(rf"(?:plus|add)(?: {_N})?|\+ *+(?:{_N}|@?[a-z]++)", "adding {}", _whole("R+N")),
    _Doubt(rf"(?:minus|subtract)(?: {_N})?|less {_N}|- *+{_N}", "subtracting {}", _whole("R-N")),
    _Doubt(rf"(?:times |multiplied by |[x*] *+){_N}", "multiplying", _whole("(R)*N")),
    _Doubt(rf"(?:divided by |/ *+){_N}", "dividing", _whole("floor((R)/N)", "(R)//N")),
    _Doubt(r"round(?:ed)? down", "rounding down", _whole("floor(R)", "(R)//1")),
    _Doubt(r"round(?:ed)? up", "rounding up", _whole("ceil(R)", "-(-(R)//1)")),
    _Doubt(rf"(?:[<>]=?|=) *+{_N}", "testing the total", _whole("(R) W")),
    _Doubt("per (?:level|rank|point)", "a number of dice that varies", _whole("(level)d6")),
    _Doubt(rf"(?![ad]c|hp|lv)[a-z]{{1,2}}+[<>=]*+{_N}", "", _whole()),
)
_OPENING = Pattern(r"[#\\,;.]")
_OTHER_ROLL = Pattern(rf"(?:\+ *+|plus ++)?(?:\d++ ++\()?(?:{DICE_IN_WORDS.text})(?: *+[-+] *+\d++)*+")
_WORD = Pattern(r"[a-z]++")
_ANY_NUMBER = Pattern(r"\d{1,9}")
_LEADING = Pattern(r"[ ,;(]*+(?:and |then |with )?")
_SEPARATE = Pattern(r"\b(?:\d++|two|three|four|five|six|seven) times\b|\brepeat\b")
_MODIFIER = Pattern(rf"(?:(?:{MODIFIERS})[<>lh]?\d++)++(?![a-z])")


def check_comments(source: Source, parsed: Parsed) -> None:
    """Refuse what a comment cannot be, and say what may have been meant."""
    for comment in parsed.comments:
        hashed = source.plain.find("#", *comment)
        words = Span(comment.start, min(comment.end if hashed < 0 else hashed, comment.start + _LONGEST_COMMENT))
        _check_dice(source, parsed, Span(comment.start, comment.end if hashed < 0 else hashed))
        # A stat block's heading holds the attack roll, which nobody takes for part of the damage.
        if not (parsed.stat_block and comment.end <= parsed.tree.span.start):
            _Checker(source, parsed).check(words)


def echoes(source: Source, parsed: Parsed) -> Iterator[str]:
    for start, end in parsed.comments:
        if end <= parsed.tree.span.start and len(source.plain[start:end].split()) == 1:
            continue  # A heading of one word, such as Hit:, is no news.
        opening = _OPENING.match(source.plain, start, end)
        if text := source.quote(Span(opening.end() if opening else start, end), _LONGEST_COMMENT).strip("` "):
            yield f"Comment, not rolled: {text}"


def _check_dice(source: Source, parsed: Parsed, words: Span) -> None:
    dice = DICE_IN_WORDS.search(source.plain, *words)
    if not dice:
        return None
    span = Span(*dice.span())
    if parsed.stat_block or source.dialect == AVRAE:
        typed = source.quote(span)
        return source.say(f"The dice {typed} are in the comment, and are not rolled; to add them, write + before them.")
    word = source.quote(Span(words.start, span.start)).partition(" ")[0] or "this"
    raise source.error(
        f"these dice would not be rolled, since {'the word ' * word[0].isalpha()}{word} starts a comment",
        span,
        "join the dice with + and put labels in square brackets, as in 1d4[fire] + 1d4[cold], "
        "or start the comment with #",
    )


class _Checker:
    def __init__(self, source: Source, parsed: Parsed) -> None:
        self.source, self.text, self.edges = source, source.plain, parsed.edges
        nodes = bottom_up(parsed.tree)
        self.modifiers = {modifier.name for node in nodes for modifier in node.modifiers}
        first = next((node for node in nodes if node.kind == "dice"), None)
        self.dice = source.quote(first.span.to(first.parts[1].span)) if first else ""
        tree = parsed.tree
        bracketed = tree.detail == "(" and len(tree.parts) == 1 and not tree.modifiers
        self.roll = source.quote(tree.parts[0].span if bracketed else tree.span)

    def check(self, words: Span) -> None:
        source, text = self.source, self.text
        leading = _LEADING.match(text, *words)
        first = leading.end() if leading else words.start
        # Dice have a note of their own, which covers the signs beside them.
        named = [Span(*other.span()) for other in _OTHER_ROLL.finditer(text, *words)]
        named += (edge for edge in self.edges if words.start <= edge.start < words.end)
        if source.dialect == AVRAE and (modifier := _MODIFIER.match(text, first, words.end)):
            named.append(Span(*modifier.span()))
            typed = source.quote(named[-1])
            joined = source.offer(self.roll + typed)
            source.say(
                f"In Avrae a space ends the roll, so {typed} was not applied{f'; write {joined}' if joined else ''}."
            )
        for doubt, span in self._doubts(words):
            if any(start <= span.start < end for start, end in named):
                continue
            if len(named) > _MOST_DOUBTS:
                break
            named.append(span)
            self._mention(doubt, span, leads=span.start == first)
        if several := _SEPARATE.search(text, *words):
            typed = source.quote(Span(*several.span()))
            source.say(f'"{typed}" was not applied: this is one roll; for more, roll it with --times N.')
        if not self.dice and "to hit" in text[slice(*words)]:
            bonus = self.roll if self.roll[0] in "+-" else f"+{self.roll}"
            source.say(f"No d20 is rolled here; for an attack roll write 1d20{bonus}.")

    def _doubts(self, words: Span) -> Iterator[tuple[_Doubt, Span]]:
        for word in _WORD.finditer(self.text, *words):
            if keeps := keeps_at(self.text, word.start()):
                spelt = "".join(f"{keep.name}{keep.amount}" for keep in keeps)
                spell = _after_dice(spelt, spelt.replace("d", "p"))
                yield _Doubt("", "that", spell, done=_KEEPS), keeps[0].span.to(keeps[-1].span)
        for doubt in _DOUBTS:
            # A sign may touch the word before it, as in slashing+3, but a hyphen there joins two words.
            whole = Pattern(rf"(?:(?<![a-z\d])|(?=\+))(?:{doubt.words})(?![a-z\d])")
            yield from ((doubt, Span(*found.span())) for found in whole.finditer(self.text, *words))

    def _mention(self, doubt: _Doubt, span: Span, leads: bool) -> None:
        source, typed = self.source, self.source.quote(span)
        if done := self.modifiers & set(doubt.done.split()):
            modifier = min(done).replace(TARGET, "count")
            return source.say(f'"{typed}" was not applied: it is taken to describe the {modifier} in the roll.')
        number = int(given[0]) if (given := _ANY_NUMBER.search(self.text, *span)) else 1
        spelling = self._spelling(doubt.spell, _Said(self.roll, self.dice, typed, number, source.dialect))
        how = f"for {doubt.purpose.format(number)} write {spelling}" if spelling else ""
        # A named dialect leaves any words as its platform does.
        if (
            leads
            and self.dice
            and not source.dialect
            and doubt.plain
            and Pattern(doubt.plain).match(self.text, span.start)
        ):
            hint = f"{how}; or " * bool(how) + "start the comment with #"
            raise source.error(f"{typed} is not notation, but looks meant to act", span, hint)
        return source.say(f'"{typed}" was not applied{"; " * bool(how)}{how}.')

    def _spelling(self, spell: _Spell, said: _Said) -> str | None:
        """For this roll if the dialect reads that, else for an example."""
        return self.source.offer(*(spell(said) if said.dice else []), *spell(said._replace(roll="4d10", dice="4d10")))
