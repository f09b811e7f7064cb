"""Lets a worker remember recent work, although questions hold dicts and so cannot be hashed."""

import pickle
from dataclasses import dataclass, field
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(unsafe_hash=True)
class Same(Generic[T]):
    """A cache key that is equal to another only if their values are alike in every part, types included."""

    value: T = field(compare=False)
    spelling: bytes = field(init=False)

    def __post_init__(self) -> None:
        self.spelling = pickle.dumps(self.value)
