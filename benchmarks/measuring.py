"""What a process cost. POSIX only."""

import os
import re
import resource
import subprocess
import sys
from pathlib import Path

_PER_MEGABYTE = 10**6 if sys.platform == "darwin" else 10**6 / 1024


def peak_megabytes():
    # On Linux, ru_maxrss starts from the size of the parent process.
    status = Path("/proc/self/status")
    if status.exists():
        return int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) / _PER_MEGABYTE
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _PER_MEGABYTE


def whole_process(command):
    """The CPU seconds and peak megabytes of a command, which must succeed."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / _PER_MEGABYTE
