import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.needs import ROOT, program, require

STRICT = (
    "--strict --target es2022 --module nodenext --lib es2022,dom,dom.iterable,dom.asynciterable"
)


@pytest.mark.slow
def test_a_generated_client_compiles_and_plays_a_game(sqlite_server, tmp_path):
    tools = ROOT / "node_modules"
    require(tools.is_dir() or None, "The packages from `npm install`")
    (tmp_path / "node_modules").symlink_to(tools)
    (tmp_path / "package.json").write_text('{"type": "module"}')
    shutil.copy(Path(__file__).with_name("play.ts"), tmp_path)
    for name in ("onedie.js", "onedie.d.ts"):
        shutil.copy(ROOT / "sdk/js" / name, tmp_path)

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run(tools / ".bin/openapi-typescript", ROOT / "openapi/openapi.json", "-o", "api.d.ts")
    run(tools / ".bin/tsc", *STRICT.split(), "play.ts")
    script = f"import('./play.js').then((m) => m.play('{sqlite_server.url}')).then(console.log)"
    assert run(program("Node.js", "node"), "-e", script) == "finished 3 game_finished\n"
