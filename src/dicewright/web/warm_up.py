"""Importing this makes a process ready to answer requests. The server's workers do; the server itself does not."""

import gc

from dicewright.workbench import route_work

route_work.warm_up()
gc.freeze()  # Forked workers then go on sharing these pages.
