"""Measures onedie against its targets, as ratios within one run.

uv run python -m tests.benchmarks [JOB…] [--rounds N] [--seconds S] [--against COMMAND]
"""

import argparse
import platform
import resource
import sys
import tempfile
from pathlib import Path

import psutil
import uvloop

from tests.benchmarks.jobs import JOBS, Bench
from tests.support.servers import Server

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("jobs", nargs="*", help=", ".join(JOBS))
parser.add_argument("--rounds", type=int, default=5)
parser.add_argument("--seconds", type=float, default=3)
parser.add_argument(
    "--against",
    type=Path,
    help="the onedie command of an earlier release, installed with its postgres extra",
)
arguments = parser.parse_args()
if unknown := set(arguments.jobs) - set(JOBS):
    parser.error(f"no such job: {', '.join(unknown)}")

soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096), hard))
print(f"{psutil.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")

echo = [sys.executable, str(Path(__file__).with_name("baseline.py"))]
with tempfile.TemporaryDirectory() as folder, Server("", command=echo) as baseline:
    bench = Bench(baseline, Path(folder), arguments.rounds, arguments.seconds, arguments.against)
    for name in arguments.jobs or JOBS:
        uvloop.run(JOBS[name](bench))
sys.exit(f"Missed: {'; '.join(bench.misses)}" if bench.misses else 0)
