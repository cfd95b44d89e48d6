"""The simrun on the PATH: starts the package's. It lies outside the package, whose import would slow every command."""

import os
import signal
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "gridloom", "simrun")
    if sys.platform == "win32":  # which has no exec
        import subprocess

        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is simrun's to answer
        sys.exit(subprocess.call([program + ".exe", *sys.argv[1:]]))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and simrun would inherit that
    os.execv(program, sys.argv)
