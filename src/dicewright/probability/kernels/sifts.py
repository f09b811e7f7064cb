"""The walk for any readings of any operations, on dice or on cards.

Faces that no reading tells apart are merged, and the rest fall into levels that no operation looks across. A state is
what the readings remember of the levels so far. Its weight is a polynomial in how many of each roll's dice are used,
held in one integer, so a level is one multiplication for each way that it can change the state.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from math import comb, factorial, prod
from operator import add
from typing import Any, NamedTuple

from flint import fmpz

from dicewright.basics import limits
from dicewright.probability.kernels.packing import JointWeights
from dicewright.probability.kernels.size import multisets
from dicewright.probability.pool_table import PoolTable
from dicewright.probability.readings import SCORED, Asked, answer, as_sifted, scorer
from dicewright.probability.sifting import (
    BY_COUNT,
    BY_COUNTS,
    ROLL,
    Counts,
    Sift,
    Sifted,
    from_the_top,
    laid_in_order,
    sizes_of_sets,
)
from dicewright.probability.stand_ins import bare
from dicewright.probability.work import Work

_FEW_FALLS, _MOST_FALLS = 3_000, 400_000
_IN_ORDER = frozenset({"highest", "lowest", "wins", "run"})
_AT_FIRST: dict[str, Any] = {"faces": frozenset(), "sets": (), "max": None, "min": None, "run": (0, ()), "wins": (0, 0)}
_TRY = limits.OffersSimulation("read fewer things of these dice at once, or roll fewer; or " + limits.ESTIMATE)


class _Leaf(NamedTuple):
    """A roll after the operations that go die by die: what each of its faces has become, if it is still there."""

    roll: int
    becomes: dict[Any, Any]


class _Lot(NamedTuple):
    """Like dice of one roll, or one hand of cards. Hands with the same `pile` share its cards."""

    roll: int
    size: int
    weights: dict[Any, int]
    pile: int | None

    @property
    def scale(self) -> int:
        """k dice are counted as weight**k / k!, and this keeps that whole."""
        return factorial(self.size) if self.pile is None else 1

    @property
    def largest_term(self) -> int:
        """In a product of two scaled polynomials, with up to twice its dice. A carry would spoil the next term."""
        total = sum(self.weights.values())
        terms: list[int] = [1 + total**dice // factorial(dice) for dice in range(2 * self.size + 1)]
        return self.scale**2 * max(terms)

    def ways_to_show(self, weight: int, used: int, gone: int) -> list[int]:
        """For 0, 1, 2 and more of its dice that are not `used`. Of cards, `gone` copies are in other hands."""
        if self.pile is None:
            return [comb(used + some, some) * weight**some for some in range(1 + self.size - used)]
        return [comb(weight - gone, some) for some in range(1 + min(self.size - used, weight - gone))]


class _Falls(NamedTuple):
    """Each way for dice to show a level's faces: its scaled weight, and its place in a polynomial.

    `shown` has a column for each sort of face and each lot, with how many of those dice show it.
    """

    weights: list[int]
    places: list[int]
    shown: dict[tuple[int, int], Sequence[int]]


Level = tuple[set[Any], list[tuple[int, list[Any]]]]
"""Faces as the readings see them, and the sorts that show them: a family of rolls, with faces that are alike."""

Columns = dict[Any, Sequence[int]]
"""For each face, how many dice show it in each way that a level can fall."""

Tree = Any
"""A leaf's number, or (sift, trees)."""


class _Reader:
    """One reading. A summary is what a level shows it, and `next` its memory after that."""

    def __init__(self, walk: "_Walk", rolls: Sequence[int], sifted: Sifted) -> None:
        sift, self.kind, self.detail = sifted
        numbers, first_leaf, first_link = iter(rolls), len(walk.leaves), len(walk.links)
        self.trees = [walk.tree(sift, numbers), *([walk.tree(self.detail, numbers)] if self.kind == "wins" else [])]
        self.leaves, self.links = range(first_leaf, len(walk.leaves)), walk.links[first_link:]
        sifts = [sift, *([self.detail] if self.kind == "wins" else [])]
        operations = [part.operation for own in sifts for part in own.every_part()]
        self.ends = [operation for operation in operations if operation in _IN_ORDER]
        self.most = sum(walk.pools[roll].size for roll in rolls) + walk.fixed
        self.score: Callable[[Any], Any] | None = None
        if self.kind in SCORED or self.kind == "size":
            score = self.score = scorer((self.kind, 0, 0, self.detail)) if self.kind in SCORED else lambda face: 1
            if type(leaf := self.trees[0]) is int:  # Only the scores need be told apart.
                roll, becomes = walk.leaves[leaf]
                walk.leaves[leaf] = _Leaf(roll, {face: score(own) for face, own in becomes.items()})
                walk.scored.add(leaf)
                self.score = lambda score: score
            elif not self.ends and "map" not in operations:  # A face that scores nothing cannot affect another.
                for leaf in self.leaves:
                    roll, becomes = walk.leaves[leaf]
                    walk.leaves[leaf] = _Leaf(roll, {face: own for face, own in becomes.items() if score(own)})

    def starts(self) -> list[Any]:
        """Going down, the lowest few are known only if the number of dice is: each is tried, and just one comes out."""
        first = _AT_FIRST.get(self.kind, 0)
        if not self.ends:
            return [first]
        return [
            (first, seen) for seen in product(*(range(self.most + 1) if end == "lowest" else [0] for end in self.ends))
        ]

    def summaries(self, leaves: list[Columns], here: set[Any], falls: int) -> list[Any]:
        """One for each way that the level can fall."""
        if self.ends:
            return _row_by_row(leaves, falls, lambda counts: tuple([frozenset(own.items()) for own in counts]))
        return _row_by_row([_columns(tree, leaves, here, falls) for tree in self.trees], falls, self._summed_up)

    def _summed_up(self, counts: list[Counts]) -> Any:
        own = counts[0]
        if self.score:
            return sum([self.score(face) * count for face, count in own.items()])
        if self.kind in ("max", "min"):
            return (max if self.kind == "max" else min)(own, key=bare, default=None)
        if self.kind in ("set", "sets"):
            return max(own.values(), default=0) if self.kind == "set" else sizes_of_sets(own.values())
        if self.kind == "faces":
            return frozenset(own.items())
        faces = sorted({face for side in counts for face in side}, key=bare, reverse=True)
        return tuple(
            [(bare(face), *[side.get(face, 0) for side in counts]) if counts[1:] else bare(face) for face in faces]
        )

    def next(self, memory: Any, summary: Any, here: set[Any]) -> Any:
        """A LookupError if a guess at a number of dice was too low."""
        if not self.ends:
            return self._merged(memory, summary)
        leaves, seen = list(map(dict, summary)), _Seen(memory[1])
        summary = self._summed_up([_counts(tree, leaves, here, seen) for tree in self.trees])
        return self._merged(memory[0], summary), tuple(seen.after)

    def _merged(self, memory: Any, summary: Any) -> Any:
        kind = self.kind
        if self.score:
            return memory + summary
        if kind in ("max", "min"):
            return (max if kind == "max" else min)(
                [face for face in (memory, summary) if face is not None], key=bare, default=None
            )
        if kind in ("set", "sets", "faces"):
            return (
                max(memory, summary)
                if kind == "set"
                else memory | summary
                if kind == "faces"
                else sizes_of_sets(memory + summary)
            )
        if kind == "run":
            longest, runs = memory
            for face in summary:
                length = 1 + sum(length for end, length in runs if end == face + 1)
                longest, runs = max(longest, length), (*(run for run in runs if run[0] < face + 1), (face, length))
            return longest, runs
        wins, spare = memory
        for _, mine, theirs in summary:
            wins, spare = wins + min(theirs, max(spare, 0)), spare + mine - theirs
        return wins, spare

    def value(self, memory: Any) -> Any:
        if self.ends:
            memory, seen = memory
            if any(count for count, end in zip(seen, self.ends, strict=True) if end == "lowest"):
                raise LookupError
        if self.kind == "faces":
            return laid_in_order(dict(memory), self.detail)
        if self.kind in ("run", "wins"):
            return memory[0]
        return memory.numerator if self.score and memory.denominator == 1 else memory


class _Hoarder(_Reader):
    """A reading that cuts across the levels, as suits cut across ranks. It keeps its dice to read at the end."""

    def __init__(self, reader: _Reader) -> None:
        self.kind, self.detail, self.trees, self.leaves = reader.kind, reader.detail, reader.trees, reader.leaves

    def starts(self) -> list[Any]:
        return [frozenset()]

    def summaries(self, leaves: list[Columns], here: set[Any], falls: int) -> list[Any]:
        own = {(at, face): column for at in self.leaves for face, column in leaves[at].items()}
        return _row_by_row([own], falls, lambda counts: frozenset(counts[0].items()))

    def next(self, memory: Any, summary: Any, here: set[Any]) -> Any:
        counts = dict(memory)
        for key, count in summary:
            counts[key] = counts.get(key, 0) + count
        return frozenset(counts.items())

    def value(self, memory: Any) -> Any:
        def counts(tree: Tree) -> Counts:
            if type(tree) is int:
                return {face: count for (at, face), count in memory if at == tree}
            sift, parts = tree
            return sift.applied(list(map(counts, parts))) if parts else sift.of(iter(()))  # type: ignore[no-any-return]

        hands = [tuple(Counter(counts(tree)).elements()) for tree in self.trees]
        return answer(("sifted", 0, 0, Sifted(ROLL, self.kind, ROLL if hands[1:] else self.detail)), *hands)


class _Seen:
    """For each `highest` in turn, the dice that it has taken; for each `lowest`, the dice still to come."""

    def __init__(self, before: tuple[int, ...]) -> None:
        self.before, self.after, self.place = before, list(before), 0


def _columns(tree: Tree, leaves: list[Columns], here: set[Any], falls: int) -> Columns:
    """`Sift.applied` to all the falls of a level at once, for the operations that go face by face."""
    if type(tree) is int:
        return leaves[tree]
    sift, operation = tree[0], tree[0].operation
    if operation == "fixed":
        return {face: [count] * falls for face, count in sift.of(iter(())).items() if face in here}
    mine, *others = [_columns(part, leaves, here, falls) for part in tree[1]]
    if operation in BY_COUNT:
        return {face: list(map(BY_COUNT[operation], column)) for face, column in mine.items()}
    if operation in BY_COUNTS:
        both, theirs, none = BY_COUNTS[operation], others[0], [0] * falls
        return {face: list(map(both, mine.get(face, none), theirs.get(face, none))) for face in mine | theirs}
    return _gathered((own, column) for face, column in mine.items() if any(column) for own in sift.applied([{face: 1}]))


def _gathered(columns: Iterable[tuple[Any, Sequence[int]]]) -> Columns:
    found: Columns = {}
    for face, column in columns:
        found[face] = list(map(add, found[face], column)) if face in found else column
    return found


def _row_by_row(tables: list[Columns], falls: int, read: Callable[[list[Counts]], Any]) -> list[Any]:
    """`read` of each fall's counts. Few of them differ."""
    columns = [column for table in tables for column in table.values()]
    rows = list(zip(*columns, strict=True)) if columns else [()] * falls
    answers = {}
    for row in set(rows):
        counts = iter(row)
        answers[row] = read([{face: count for face in table if (count := next(counts))} for table in tables])
    return list(map(answers.__getitem__, rows))


def _counts(tree: Tree, leaves: list[Counts], here: set[Any], seen: _Seen) -> Counts:
    if type(tree) is int:
        return leaves[tree]
    sift, parts = tree
    if sift.operation == "fixed":
        return {face: count for face, count in sift.of(iter(())).items() if face in here}
    if sift.operation not in _IN_ORDER:
        return sift.applied([_counts(part, leaves, here, seen) for part in parts])  # type: ignore[no-any-return]
    place, seen.place = seen.place, seen.place + 1
    counts, before = _counts(parts[0], leaves, here, seen), seen.before[place]
    total = sum(counts.values())
    if sift.operation == "highest":
        seen.after[place] = min(sift.detail, before + total)
        return from_the_top(counts, 0, sift.detail - before)
    if total > before:
        raise LookupError
    seen.after[place] = before - total
    return from_the_top(counts, max(0, before - sift.detail), sift.detail)


class _Walk:
    def __init__(self, pools: Sequence[PoolTable], asked: Sequence[Asked]) -> None:
        self.pools, self.leaves, self.scored = pools, list[_Leaf](), set[int]()
        self.links: list[Sequence[Any]] = []
        self.fixed = 0
        self._falls: dict[Any, _Falls] = {}
        piles = list(range(len(pools)))
        for rolls, reading in asked:
            if reading[0] == "draw":
                piles = [piles[rolls[0]] if pile == piles[rolls[1]] else pile for pile in piles]
        self.readers = [
            None if reading[0] == "draw" else _Reader(self, rolls, as_sifted(reading, [pools[roll] for roll in rolls]))
            for rolls, reading in asked
        ]
        self.lots = [
            _Lot(roll, count, dict(zip(pool.faces, weights, strict=True)), piles[roll] if pool.is_deck else None)
            for roll, pool in enumerate(pools)
            for weights, count in pool.kinds
        ]
        self.families = [
            pile if pool.is_deck else roll for roll, (pile, pool) in enumerate(zip(piles, pools, strict=True))
        ]

    def tree(self, sift: Sift, rolls: Iterator[int]) -> Tree:
        if sift.operation == "roll":
            roll = next(rolls)
            self.leaves.append(_Leaf(roll, {face: face for face in self.pools[roll].faces}))
            return len(self.leaves) - 1
        parts = [self.tree(part, rolls) for part in sift.parts]
        if sift.operation in ("keep", "drop", "map") and type(leaf := parts[0]) is int:
            roll, becomes = self.leaves[leaf]
            changed = dict(sift.detail) if sift.operation == "map" else None
            kept = {face: own for face, own in becomes.items() if changed or sift.applied([{own: 1}])}
            self.leaves[leaf] = _Leaf(roll, {face: changed[own] for face, own in kept.items()} if changed else kept)
            return leaf
        if sift.operation == "fixed":
            self.fixed += len(sift.detail)
        self.links += (
            sift.detail
            if sift.operation == "map"
            else [[face] for face in sift.detail]
            if sift.operation == "fixed"
            else ()
        )
        return sift, parts

    def small_levels(self) -> list[Level]:
        """Where the readings link too many faces, those that tell the fewest apart become hoarders."""
        levels = self._levels([])
        most = max([self._ways(sorts) for _, sorts in levels], default=0)
        linking = [reader for reader in self.readers if reader and not self.scored.issuperset(reader.leaves)]
        if most <= _FEW_FALLS or len(linking) < 2:
            return levels
        linking.sort(key=self._hoards)
        hoarding: list[_Reader] = []
        for count in range(1, len(linking)):
            tried = self._levels(linking[:count])
            ways = max(self._ways(sorts) for _, sorts in tried) * self._hoards(linking[count - 1])
            if ways < most:
                levels, most, hoarding = tried, ways, linking[:count]
        self.readers = [_Hoarder(reader) if reader and reader in hoarding else reader for reader in self.readers]
        return levels

    def _hoards(self, reader: _Reader) -> int:
        leaves = [self.leaves[at] for at in reader.leaves]
        return prod(multisets(self.pools[roll].size, 1 + len(set(becomes.values()))) for roll, becomes in leaves)

    def _ways(self, sorts: list[tuple[int, list[Any]]]) -> int:
        return prod(multisets(lot.size, 1 + sum(self._weight(lot, *sort) > 0 for sort in sorts)) for lot in self.lots)

    def _levels(self, hoarding: list[_Reader]) -> list[Level]:
        readers = [reader for reader in self.readers if reader and reader not in hoarding]
        linked = {at for reader in readers for at in reader.leaves} - self.scored
        sorts: dict[Any, list[Any]] = {}
        for family in dict.fromkeys(self.families):
            own = [(at, leaf) for at, leaf in enumerate(self.leaves) if self.families[leaf.roll] == family]
            for face in self.pools[family].faces:
                shown = tuple([(at, leaf.becomes[face]) for at, leaf in own if face in leaf.becomes])
                sorts.setdefault((family, shown), []).append(face)
        groups: list[tuple[set[Any], list[Any]]] = [(set(link), []) for own in readers for link in own.links]
        groups += [
            ({face for at, face in shown if at in linked}, [(family, faces)])
            for (family, shown), faces in sorts.items()
        ]
        home: dict[Any, tuple[set[Any], list[Any]]] = {}
        for level in groups:
            for other in {id(home[face]): home[face] for face in level[0] if face in home}.values():
                level[0].update(other[0])
                level[1].extend(other[1])
            home.update(dict.fromkeys(level[0], level))
        levels = list({id(level): level for level in home.values()}.values())
        if any(reader.ends or reader.kind in _IN_ORDER for reader in readers):
            levels = _from_the_top(levels)
        return levels + [level for level in groups if not level[0]]

    def falls(self, sorts: list[tuple[int, list[Any]]]) -> _Falls:
        shape = tuple([tuple([self._weight(lot, *sort) for lot in self.lots]) for sort in sorts])
        if shape not in self._falls:
            ways = self._ways(sorts)
            if ways > _MOST_FALLS * (5 if any(lot.pile is not None for lot in self.lots) else 1):  # Cards run out.
                raise limits.over("ways for linked faces to fall", ways, _MOST_FALLS, _TRY)
            self._falls = {shape: _falls_of(self.lots, shape)}
        return self._falls[shape]

    def _weight(self, lot: _Lot, family: int, faces: list[Any]) -> int:
        return sum(lot.weights[face] for face in faces) if self.families[lot.roll] == family else 0

    def run(self) -> JointWeights:
        levels, lots, readers = self.small_levels(), self.lots, [reader for reader in self.readers if reader]
        starts = list(product(*(reader.starts() for reader in readers)))
        scale = prod(lot.scale for lot in lots)
        bits = (len(starts) * prod(lot.largest_term for lot in lots)).bit_length()
        strides = [bits * prod(2 * lot.size + 1 for lot in lots[:place]) for place in range(len(lots) + 1)]
        limits.check_size(100, strides[-1])
        mask = fmpz((1 << bits) - 1)
        for lot, stride in zip(lots, strides, strict=False):
            mask = sum([mask << stride * used for used in range(1, lot.size + 1)], mask)
        states = dict.fromkeys(starts, fmpz(scale))
        work, size = Work(), strides[-1] // 2
        for done, (here, sorts) in enumerate(levels):
            falls = self.falls(sorts)
            leaves = [self._leaf_columns(leaf, sorts, falls) for leaf in self.leaves]
            summaries = [reader.summaries(leaves, here, len(falls.weights)) for reader in readers]
            changes: dict[tuple[Any, ...], Any] = {}
            for summary, weight, place in zip(zip(*summaries, strict=True), falls.weights, falls.places, strict=True):
                changes[summary] = changes.get(summary, 0) + (weight << bits * place)
            cost = len(states) * (len(changes) * 2 + min(len(changes), 4) * size * size.bit_length() ** 3 // 10**6)
            work.expect(cost * (len(levels) - done))
            work.spend(cost)
            states = _descended(states, {summary: fmpz(own) for summary, own in changes.items()}, readers, here, mask)
            if scale > 1:
                states = {memories: weights // scale for memories, weights in states.items()}
            limits.check_size(len(states), strides[-1] // 4)
        whole = sum(lot.size * stride for lot, stride in zip(lots, strides, strict=False))
        table: JointWeights = {}
        for memories, weights in states.items():
            if weight := int(weights >> whole):
                try:
                    found = iter([reader.value(memory) for reader, memory in zip(readers, memories, strict=True)])
                except LookupError:
                    continue
                values = tuple([reader and next(found) for reader in self.readers])
                table[values] = table.get(values, 0) + weight
        return table

    def _leaf_columns(self, leaf: _Leaf, sorts: list[tuple[int, list[Any]]], falls: _Falls) -> Columns:
        return _gathered(
            (leaf.becomes[face], column)
            for (sort, lot), column in falls.shown.items()
            if self.lots[lot].roll == leaf.roll and (face := sorts[sort][1][0]) in leaf.becomes
        )


def _falls_of(lots: list[_Lot], shape: tuple[tuple[int, ...], ...]) -> _Falls:
    """`shape` has each lot's weight on each sort of face."""
    falls = [((0,) * len(lots), 1, tuple[int, ...]())]
    for weights in shape:
        partial = [(*fall, 0) for fall in falls]
        for place, (lot, weight) in enumerate(zip(lots, weights, strict=True)):
            if weight:
                partial = [
                    (
                        (*used[:place], used[place] + some, *used[place + 1 :]),
                        so_far * ways,
                        (*shown, some),
                        gone + some,
                    )
                    for used, so_far, shown, gone in partial
                    for some, ways in enumerate(lot.ways_to_show(weight, used[place], gone))
                ]
                if len(partial) > _MOST_FALLS:
                    raise limits.over("ways for linked faces to fall", "more", _MOST_FALLS, _TRY)
        falls = [fall[:3] for fall in partial]
    terms = {}
    for used in {used for used, _, _ in falls}:
        place, scale = 0, 1
        for lot, some in zip(lots[::-1], used[::-1], strict=True):
            place = place * (2 * lot.size + 1) + some
            scale *= lot.scale // factorial(some) if lot.pile is None else 1
        terms[used] = place, scale
    pairs = [(sort, lot) for sort, weights in enumerate(shape) for lot, weight in enumerate(weights) if weight]
    return _Falls(
        [weight * terms[used][1] for used, weight, _ in falls],
        [terms[used][0] for used, _, _ in falls],
        dict(zip(pairs, zip(*[shown for _, _, shown in falls], strict=True), strict=True)),
    )


def _descended(
    states: dict[Any, Any], changes: dict[Any, Any], readers: list[_Reader], here: set[Any], mask: Any
) -> dict[Any, Any]:
    summaries = list(zip(*changes, strict=True))
    known: list[dict[Any, list[Any]]] = [{} for _ in readers]
    onward: dict[Any, Any] = {}
    for memories, weight in states.items():
        for reader, memory, own, column in zip(readers, memories, known, summaries, strict=True):
            if memory not in own:
                own[memory] = [_next(reader, memory, summary, here) for summary in column]
        ways: dict[Any, Any] = {}
        for after, change in zip(
            zip(*map(dict.__getitem__, known, memories), strict=True), changes.values(), strict=True
        ):
            ways[after] = ways[after] + change if after in ways else change
        for after, change in ways.items():
            if _NO_WAY not in after and (term := weight * change & mask):
                onward[after] = onward[after] + term if after in onward else term
    return onward


_NO_WAY: Any = object()


def _next(reader: _Reader, memory: Any, summary: Any, here: set[Any]) -> Any:
    try:
        return reader.next(memory, summary, here)
    except LookupError:
        return _NO_WAY


def _from_the_top(levels: list[tuple[set[Any], list[Any]]]) -> list[tuple[set[Any], list[Any]]]:
    """In falling order of their numbers, with those that overlap joined."""
    numbers = [[bare(face) for face in faces if hasattr(bare(face), "denominator")] for faces, _ in levels]
    ordered: list[tuple[set[Any], list[Any]]] = []
    lowest = None
    for place in sorted((place for place, own in enumerate(numbers) if own), key=lambda place: -max(numbers[place])):
        if lowest is not None and max(numbers[place]) >= lowest:
            ordered[-1] = ordered[-1][0] | levels[place][0], ordered[-1][1] + levels[place][1]
        else:
            ordered.append(levels[place])
        lowest = min(numbers[place] + ([] if lowest is None else [lowest]))
    return ordered + [level for level, own in zip(levels, numbers, strict=True) if not own]


def walk(pools: Sequence[PoolTable], asked: Sequence[Asked]) -> JointWeights:
    return _Walk(pools, asked).run()


def cost(pools: Sequence[PoolTable], asked: Sequence[Asked]) -> int:
    return 20 * sum(len(pool.faces) for pool in pools) * prod(pool.size + 1 for pool in pools) * len(asked)
