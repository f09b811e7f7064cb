"""Refuse a circle through a package's `__init__.py`, which import-linter's check of siblings does not see."""

import sys

import grimp

graph = grimp.build_graph("dicewright", cache_dir=None)
circles = [
    " -> ".join((package, *back))
    for package in sorted(graph.find_descendants("dicewright"))
    for inside in sorted(graph.find_descendants(package) & graph.find_modules_directly_imported_by(package))
    if (back := graph.find_shortest_chain(inside, package))
]
sys.exit("\n".join(f"import circle: {circle}" for circle in circles) or 0)
