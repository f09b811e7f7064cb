"""Strongly connected parts of a graph."""

from collections.abc import Iterator, Sequence


def components(start: int, successors: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """The parts reachable from `start`, each after all those that it leads to (Tarjan, without recursion)."""
    done = len(successors) + 1
    number = [0] * len(successors)
    pending = [start]
    number[start] = 1
    path = [(start, iter(successors[start]), 1)]
    while path:
        node, onward, first = path[-1]
        lowest = number[node]
        for other in onward:
            found = number[other]
            if not found:
                pending.append(other)
                number[other] = len(pending)
                path.append((other, iter(successors[other]), len(pending)))
                break
            if found < lowest:
                lowest = found
        else:
            path.pop()
            if lowest == first:
                part = pending[first - 1 :]
                del pending[first - 1 :]
                for member in part:
                    number[member] = done
                yield part
                continue
            parent = path[-1][0]
            number[parent] = min(number[parent], lowest)
        number[node] = lowest
