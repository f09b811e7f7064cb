"""The walk for any readings of any operations, on dice or on cards.

Faces that no reading tells apart are merged, and the rest fall into levels that no operation looks across. A state is
what the readings remember of the levels so far. Its weight is a polynomial in how many of each roll's dice are used,
held in one integer, so a level is one multiplication for each way that it can change the state.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import comb, factorial, prod
from typing import Any, NamedTuple

from flint import fmpz

from dicewright.basics import limits
from dicewright.probability.kernels.packing import JointWeights
from dicewright.probability.kernels.size import multisets
from dicewright.probability.pool_table import PoolTable
from dicewright.probability.readings import SCORED, Asked, answer, as_sifted, scorer
from dicewright.probability.sifting import ROLL, Counts, Sift, Sifted, from_the_top, laid_in_order, sizes_of_sets
from dicewright.probability.stand_ins import bare

_FEW_FALLS, _MOST_FALLS = 3_000, 400_000
_IN_ORDER = frozenset({"highest", "lowest", "wins", "run"})
_AT_FIRST: dict[str, Any] = {"faces": frozenset(), "sets": (), "max": None, "min": None, "run": (0, ()), "wins": (0, 0)}
_TRY = "read fewer things of these dice at once, or roll fewer; or " + limits.ESTIMATE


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

    def ways_to_show(self, weight: int, used: int, gone: int) -> list[int]:
        """For 0, 1, 2 and more of its dice that are not `used`. Of cards, `gone` copies are in other hands."""
        if self.pile is None:
            return [comb(used + some, some) * weight**some for some in range(1 + self.size - used)]
        return [comb(weight - gone, some) for some in range(1 + min(self.size - used, weight - gone))]


Level = tuple[set[Any], list[tuple[int, list[Any]]]]
"""Faces as the readings see them, and the sorts that show them: a family of rolls, with faces that are alike."""

Tree = Any
"""A leaf's number, or (sift, trees)."""


class _Reader:
    """One reading. `summary` is what a level shows it, and `next` its memory after that."""

    def __init__(self, walk: "_Walk", rolls: Sequence[int], sifted: Sifted) -> None:
        sift, self.kind, self.detail = sifted
        numbers, first_leaf, first_link = iter(rolls), len(walk.leaves), len(walk.links)
        self.trees = [walk.tree(sift, numbers), *([walk.tree(self.detail, numbers)] if self.kind == "wins" else [])]
        self.leaves, self.links = range(first_leaf, len(walk.leaves)), walk.links[first_link:]
        self.score: Callable[[Any], Any] | None = None
        if self.kind in SCORED or self.kind == "size":
            self.score = scorer((self.kind, 0, 0, self.detail)) if self.kind in SCORED else lambda face: 1
            if type(leaf := self.trees[0]) is int:  # Only the scores need be told apart.
                roll, becomes = walk.leaves[leaf]
                walk.leaves[leaf] = _Leaf(roll, {face: self.score(own) for face, own in becomes.items()})
                walk.scored.add(leaf)
                self.score = lambda score: score
        sifts = [sift, *([self.detail] if self.kind == "wins" else [])]
        self.ends = [part.operation for own in sifts for part in own.every_part() if part.operation in _IN_ORDER]
        self.most = sum(walk.pools[roll].size for roll in rolls) + walk.fixed

    def starts(self) -> list[Any]:
        """Going down, the lowest few are known only if the number of dice is: each is tried, and just one comes out."""
        first = _AT_FIRST.get(self.kind, 0)
        if not self.ends:
            return [first]
        return [
            (first, seen) for seen in product(*(range(self.most + 1) if end == "lowest" else [0] for end in self.ends))
        ]

    def summary(self, leaves: list[Counts], here: set[Any]) -> Any:
        if self.ends:
            return tuple([frozenset(counts.items()) for counts in leaves])
        return self._summed_up([_counts(tree, leaves, here, None) for tree in self.trees])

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

    def summary(self, leaves: list[Counts], here: set[Any]) -> Any:
        return frozenset([((at, face), count) for at in self.leaves for face, count in leaves[at].items()])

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


def _counts(tree: Tree, leaves: list[Counts], here: set[Any], seen: _Seen | None) -> Counts:
    if type(tree) is int:
        return leaves[tree]
    sift, parts = tree
    if sift.operation == "fixed":
        return {face: count for face, count in sift.of(iter(())).items() if face in here}
    if sift.operation not in _IN_ORDER:
        return sift.applied([_counts(part, leaves, here, seen) for part in parts])  # type: ignore[no-any-return]
    assert seen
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

    def falls(self, sorts: list[tuple[int, list[Any]]]) -> list[tuple[list[int], int, list[tuple[int, Any, int]]]]:
        """Each way for dice to show these faces: how many of each lot, its weight, and (roll, face, count) for each."""
        ways = self._ways(sorts)
        if ways > _MOST_FALLS * (5 if any(lot.pile is not None for lot in self.lots) else 1):  # Cards run out.
            raise limits.over("ways for linked faces to fall", ways, _MOST_FALLS, _TRY)
        falls = [([0] * len(self.lots), 1, list[tuple[int, Any, int]]())]
        for family, faces in sorts:
            partial = [(*fall, 0) for fall in falls]
            for place, lot in enumerate(self.lots):
                if weight := self._weight(lot, family, faces):
                    partial = [
                        (
                            [*used[:place], used[place] + some, *used[place + 1 :]],
                            so_far * ways,
                            [*shown, (lot.roll, faces[0], some)] if some else shown,
                            gone + some,
                        )
                        for used, so_far, shown, gone in partial
                        for some, ways in enumerate(lot.ways_to_show(weight, used[place], gone))
                    ]
                    if len(partial) > _MOST_FALLS:
                        raise limits.over("ways for linked faces to fall", "more", _MOST_FALLS, _TRY)
            falls = [fall[:3] for fall in partial]
        return falls

    def _weight(self, lot: _Lot, family: int, faces: list[Any]) -> int:
        return sum(lot.weights[face] for face in faces) if self.families[lot.roll] == family else 0

    def run(self) -> JointWeights:
        levels, lots, readers = self.small_levels(), self.lots, [reader for reader in self.readers if reader]
        # Dice are counted as weight**k / k!. Each level is scaled by size! to keep that whole.
        scales = [1 if lot.pile is not None else factorial(lot.size) for lot in lots]
        bits = (
            2
            + sum(lot.size * sum(lot.weights.values()).bit_length() for lot in lots)
            + len(levels) * prod(scales).bit_length()
        )
        strides = [bits * prod(2 * lot.size + 1 for lot in lots[:place]) for place in range(len(lots) + 1)]
        limits.check_size(100, strides[-1])
        mask = fmpz((1 << bits) - 1)
        for lot, stride in zip(lots, strides, strict=False):
            mask = sum([mask << stride * used for used in range(1, lot.size + 1)], mask)
        states = dict.fromkeys(product(*(reader.starts() for reader in readers)), fmpz(1))
        for here, sorts in levels:
            changes: dict[tuple[Any, ...], Any] = {}
            for used, weight, shown in self.falls(sorts):
                leaves = self._shown(shown)
                summaries = tuple([reader.summary(leaves, here) for reader in readers])
                weight *= prod(
                    [scale // factorial(some) for scale, some in zip(scales, used, strict=True) if scale > 1]
                )
                changes[summaries] = changes.get(summaries, 0) + (fmpz(weight) << sum(map(int.__mul__, used, strides)))
            states = _descended(states, changes, readers, here, mask)
            limits.check_size(len(states), strides[-1] // 4)
        whole, scale = (
            sum(lot.size * stride for lot, stride in zip(lots, strides, strict=False)),
            prod(scales) ** max(0, len(levels) - 1),
        )
        table: JointWeights = {}
        for memories, weights in states.items():
            if weight := int(weights >> whole):
                try:
                    found = iter([reader.value(memory) for reader, memory in zip(readers, memories, strict=True)])
                except LookupError:
                    continue
                values = tuple([reader and next(found) for reader in self.readers])
                table[values] = table.get(values, 0) + weight // scale
        return table

    def _shown(self, shown: list[tuple[int, Any, int]]) -> list[Counts]:
        leaves = []
        for roll, becomes in self.leaves:
            counts: Counts = {}
            for own, face, some in shown:
                if own == roll and face in becomes:
                    counts[becomes[face]] = counts.get(becomes[face], 0) + some
            leaves.append(counts)
        return leaves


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
