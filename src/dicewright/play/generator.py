"""The whole numbers that a seed gives, alike on every version of Python.

Python promises to keep only its seeding and the sequence of `random()`. That shows the top 26 bits of each word of the
Mersenne Twister, which is enough for nearly every die. For larger draws the same words are worked out here, in full.
"""

from collections.abc import Iterator
from hashlib import sha512
from itertools import islice, tee
from random import Random

_SHOWN_BITS = 26
_WORD = 0xFFFFFFFF
_SIZE, _SHIFT = 624, 397


class Generator:
    """`used` counts the words taken so far."""

    __slots__ = ("_seed", "_whole", "_words", "used")

    def __init__(self, seed: int | str) -> None:
        if isinstance(seed, str):
            seed = int.from_bytes(seed.encode() + sha512(seed.encode()).digest())
        self._seed, self._words, self._whole, self.used = seed, _tops_of_words(seed), False, 0

    def below(self, bound: int) -> int:
        """Each of 0 to `bound` - 1 is as likely."""
        bits = bound.bit_length()
        while True:
            if bits <= _SHOWN_BITS:
                self.used += 1
                value = next(self._words) >> 32 - bits
            else:
                value = self._many_bits(bits)
            if value < bound:
                return value

    def _many_bits(self, bits: int) -> int:
        if not self._whole:
            self._words, self._whole = islice(_whole_words(self._seed), self.used, None), True
        words = list(islice(self._words, (bits + 31) // 32))
        self.used += len(words)
        words[-1] >>= -bits % 32
        return int.from_bytes(b"".join([word.to_bytes(4, "little") for word in words]), "little")

    def copy(self) -> "Generator":
        """One that goes on from here with the same numbers."""
        other = Generator(self._seed)
        self._words, other._words = tee(self._words)
        other._whole, other.used = self._whole, self.used
        return other

    def skip_to(self, used: int) -> None:
        while self.used < used:
            self.used += 1
            next(self._words)


def _tops_of_words(seed: int) -> Iterator[int]:
    random = Random(seed).random
    while True:
        both = int(random() * 2**53)  # 27 bits of one word, then 26 of the next.
        yield both >> 26 << 5
        yield both << 6 & _WORD


def _whole_words(seed: int) -> Iterator[int]:
    """MT19937 (Matsumoto and Nishimura, 1998)."""
    state = _seeded(seed)
    while True:
        for at in range(_SIZE):
            joined = state[at] & 0x80000000 | state[(at + 1) % _SIZE] & 0x7FFFFFFF
            word = state[at] = state[(at + _SHIFT) % _SIZE] ^ joined >> 1 ^ (joined & 1) * 0x9908B0DF
            word ^= word >> 11
            word ^= word << 7 & 0x9D2C5680
            word ^= word << 15 & 0xEFC60000
            yield word ^ word >> 18


def _seeded(seed: int) -> list[int]:
    """The twister's first state, with the words of the seed as its key."""
    key = [seed >> low & _WORD for low in range(0, seed.bit_length() or 1, 32)]
    state = [19650218]
    for at in range(1, _SIZE):
        state.append((state[-1] ^ state[-1] >> 30) * 1812433253 + at & _WORD)
    keyed, before = max(_SIZE, len(key)), state[0]
    for step in range(keyed + _SIZE - 1):
        at = 1 + step % (_SIZE - 1)
        factor, added = (1664525, key[step % len(key)] + step % len(key)) if step < keyed else (1566083941, -at)
        before = state[at] = (state[at] ^ (before ^ before >> 30) * factor) + added & _WORD
    state[0] = 0x80000000
    return state
