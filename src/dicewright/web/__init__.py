"""The workbench: a local server and its page. docs/workbench.md describes both.

`server` listens, `guards` screens each request, and `app` routes it. `supervisor` hands it to a process of
the pool, where `workbench/` answers it.
"""
