"""Times each refusal, and each large file that is allowed, as whole processes under a 1 GB memory cap.

python tests/bench/limits.py [past|below] [COMMAND...]
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))
from oversized import BELOW, PAST, write

MEMORY, REFUSAL_SECONDS, PATIENCE = 1 << 30, 2, 30
COMMANDS = {
    "check": "--timeout 10",
    "judge": "--trump H --trick 1 --hand H5,H6",
    "answer": "",
    "list": "",
    "engine": "--timeout 10 -o engine.py",
}


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (PATIENCE, PATIENCE))


def measure(command, files):
    """The exit status, the first line of the errors, CPU seconds and peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        line = [sys.executable, "-m", "yoromeki", "--lang", "en", command, write(files, Path(folder))]
        quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        process = subprocess.Popen([*line, *COMMANDS[command].split()], cwd=folder, preexec_fn=cap, **quiet)
        complaint = process.stderr.read().decode().partition("\n")[0]
        _, status, usage = os.wait4(process.pid, 0)
    return (
        os.waitstatus_to_exitcode(status),
        complaint,
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss >> 10,
    )


def main(arguments):
    commands = [name for name in COMMANDS if name in arguments] or COMMANDS
    cases = [] if "below" in arguments else [(name, *case) for name, case in PAST.items()]
    cases += [] if "past" in arguments else [(name, None, files) for name, files in BELOW.items()]
    failures = 0
    for name, limit, files in cases:
        for command in commands:
            status, complaint, seconds, megabytes = measure(command, files)
            if limit:
                good = status == 2 and complaint == str(limit.refusal()) and seconds <= REFUSAL_SECONDS
            else:
                good = status in (0, 1, 3)
            failures += not good
            figures = f"{command:7} exit {status}  {seconds:5.2f} s  {megabytes:4} MB"
            print(
                f"{'past' if limit else 'below':6}{name:22}{figures}  {'' if good else 'FAILS ' + complaint}"
            )
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
