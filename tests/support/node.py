"""The pages' modules under Node.js."""

import json
import subprocess

from tests.support.needs import ROOT, program

FOLDER = ROOT / "tests/phone/static"


def node(script, *arguments, given=""):
    """Each line that the script prints, as JSON."""
    command = [program("Node.js", "node"), FOLDER / script, *map(str, arguments)]
    done = subprocess.run(command, input=given, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def call_each(module, function, calls):
    """What one of the pages' functions gives for each list of arguments."""
    return node("call.js", module, function, given="\n".join(map(json.dumps, calls)))
