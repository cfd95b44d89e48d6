"""Gridloom: simulate grids and clouds, write brokers, and train schedulers."""

import os

from ._broker import Broker
from ._command import Error
from ._comparison import compare
from ._experiment import run, sweep
from ._process import RunWarning
from ._program import WORKER, serve
from ._results import Summary, table
from ._view import VM, Host, Task, View

__all__ = ["VM", "Broker", "Error", "Host", "RunWarning", "Summary", "Task", "View", "compare", "run", "serve", "sweep", "table"]

if WORKER not in os.environ:  # importing Gymnasium would slow the start of each process that serves a broker
    from .envs import register

    register()
