"""Runs a command, then prints its wall time and peak resident memory as a last line of JSON.

With UNTIL set, the command runs in a terminal, and is stopped once it shows that pattern.
"""
import json
import os
import pty
import re
import resource
import subprocess
import sys
import time


def run_until(pattern):
    terminal, theirs = pty.openpty()
    with subprocess.Popen(sys.argv[1:], stdout=theirs, stderr=theirs) as child:
        os.close(theirs)
        shown = ""
        try:
            while not re.search(pattern, shown):
                shown += os.read(terminal, 4096).decode(errors="replace")
        except OSError:
            sys.exit(shown)
        child.kill()
    return 0


started = time.perf_counter()
code = run_until(os.environ["UNTIL"]) if "UNTIL" in os.environ else subprocess.call(sys.argv[1:])
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
print(json.dumps({"seconds": time.perf_counter() - started, "megabytes": megabytes}))
sys.exit(code)
