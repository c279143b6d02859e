"""Other users of the machine cannot read the database."""

import os
import shutil
import stat
import sys

import pytest

from tests.support.api import Api, ok
from tests.support.disk import SERVICE_USER, as_user, can_read, needs_root, open_folder
from tests.support.needs import ROOT
from tests.support.servers import Server, embedded, onedie

STRANGER = 10002


def modes_in(folder):
    return {path.name: stat.S_IMODE(path.stat().st_mode) for path in folder.rglob("*")}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes.")
def test_only_the_owner_can_read_a_new_database_and_its_backup(tmp_path):
    url = f"sqlite:///{tmp_path}/data/onedie.db"
    with embedded(url) as address, Api(address) as api:
        api.game()
        onedie("backup", tmp_path / "backup.db", database_url=url)
        modes = modes_in(tmp_path)
    files = ("onedie.db", "onedie.db-wal", "onedie.db-shm", "onedie.db-lock", "backup.db")
    assert modes == {"data": 0o700, **dict.fromkeys(files, 0o600)}


@pytest.mark.slow
@needs_root
def test_a_start_closes_older_files_to_others_and_keeps_the_groups_rights():
    with open_folder() as folder:
        shutil.copy(ROOT / "tests/released/1.2.0/onedie.db", folder / "real.db")
        (folder / "link.db").symlink_to("real.db")
        with Server(f"sqlite:///{folder}/link.db") as server, Api(server.url) as api:
            api.game()
            server.kill()
            files = [folder / f"real.db{end}" for end in ("", "-wal", "-shm", "-lock")]
            for file in files:
                file.chmod(0o644)
                assert can_read(STRANGER, file)
            server.start()
            assert not any(can_read(STRANGER, file) for file in files)
            assert set(modes_in(folder).values()) == {0o640}


@pytest.mark.slow
@needs_root
def test_a_server_that_does_not_own_an_open_file_warns_and_starts():
    with open_folder() as folder:
        os.chown(folder, SERVICE_USER, SERVICE_USER)
        path = shutil.copy(ROOT / "tests/released/2.0.0/onedie.db", folder / "onedie.db")
        path.chmod(0o666)
        with (
            Server(f"sqlite:///{path}", command=as_user(SERVICE_USER)) as server,
            Api(server.url) as api,
        ):
            ok(api.game().roll(), 201)
            assert f"Could not remove other users' access to {path}:" in server.log
