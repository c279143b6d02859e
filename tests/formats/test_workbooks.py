import io
import json
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from onedie import formats, local
from onedie.rules import Play, check, score
from tests.support.api import ok, refused
from tests.support.needs import program
from tests.support.reading import lines, outcome, read, workbook
from tests.support.servers import onedie

PLAY = Play(variant="match", players=["May 5", "007", "=1+1", "Åse"], rolls=[1, 1, 2, 1, 2, 2])
EXPORT = formats.sheet_csv(score(PLAY), "en")
TABLES = {
    "export": EXPORT,
    "unguarded": EXPORT.replace(b"'May", b"May"),
    "formulas": (
        "Friday\n\nNo,Value\n" + lines("{n},={v}*1") + "Average,=AVERAGE(B4:B11)"
    ).encode(),
    "timed": lines("2026-12-24 19:0{n}:00,{v}").encode(),
    "column": lines("{v}").encode(),
    "typo": b"No,Value\n1,3\n\n2,7",
}
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A folder in which LibreOffice has saved each table as a workbook."""
    folder = tmp_path_factory.mktemp("workbooks")
    for name, content in TABLES.items():
        (folder / f"{name}.csv").write_bytes(content)
    # With "Detect special numbers", which makes dates of whatever it can.
    office = [
        *(
            program("LibreOffice", "soffice"),
            "--headless",
            f"-env:UserInstallation={(folder / 'own').as_uri()}",
        ),
        "--infilter=CSV:44,34,76,1,,1033,false,true,false,false,false,0,true",
    ]
    for kind, names in (("xlsx", TABLES), ("xls", ["column"]), ("ods", ["column"])):
        command = [*office, "--convert-to", kind, *(f"{name}.csv" for name in names)]
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=120)
    return folder


def changed(content, part, old, new):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as before, zipfile.ZipFile(out, "w", 8) as after:
        for name in before.namelist():
            xml = before.read(name)
            assert name != part or old in xml
            after.writestr(name, xml.replace(old, new, 1) if name == part else xml)
    return out.getvalue()


@pytest.mark.slow
def test_what_libreoffice_saves(saved, sqlite_api):
    content = {path.name: path.read_bytes() for path in saved.glob("*.*")}
    for name in ("formulas", "timed", "column"):
        assert read(content[f"{name}.xlsx"]) == "3 5 2 6 4 4 1 2"
    assert openpyxl.load_workbook(saved / "unguarded.xlsx").active["B3"].is_date
    assert not openpyxl.load_workbook(saved / "export.xlsx").active["B3"].is_date
    for name in ("export", "unguarded"):
        assert formats.read(content[f"{name}.xlsx"]).position == check(PLAY)
    assert outcome(content["typo.xlsx"]) == (4, "not_a_face")
    for kind in (".xls", ".ods"):
        response = sqlite_api.post("/v1/rolls/parse", content=content[f"column{kind}"])
        detail = refused(response, 422, "unreadable_rolls")["detail"]
        assert kind in detail and "Save As" in detail

    parsed = ok(sqlite_api.post("/v1/rolls/parse", content=content["export.xlsx"]))
    scored = json.loads(onedie("score", "--json", "-f", str(saved / "export.xlsx")).stdout)
    assert ok(sqlite_api.score(**parsed["play"])) == scored
    assert parsed["play"] == check(PLAY).as_play()
    assert [roll.value for roll in local.read_rolls(saved / "export.xlsx")] == PLAY.rolls


ROLLS = [["Value"], [3], [5.0], ["2"]]


def test_the_one_sheet_with_rolls_is_taken():
    tally = [["Face", "Count"], *([face, 2] for face in range(1, 7))]
    others = {"Empty": [], "Notes": [["Played on Friday"]], "Tally": tally, "Hidden": [[6], [6]]}
    assert read(workbook(**others, Rolls=ROLLS)) == "3 5 2"
    assert outcome(workbook(**others)) == (1, "tally")
    assert outcome(workbook(Empty=[])) == (1, "no_rolls")
    assert read(workbook(A=ROLLS, B=[["x", "y"], [1, 4], [1, 6]]), "y") == "4 6"


@pytest.mark.parametrize("second", [ROLLS, [[1], [4], [4], [9]]])
def test_several_sheets_with_rolls_are_named_even_if_one_has_a_mistake(second):
    with pytest.raises(local.InputError, match="“Monday”, “Friday”"):
        local.read_rolls(workbook(Monday=ROLLS, Notes=[["x"]], Friday=second))


def test_other_packed_files_and_damaged_ones():
    with zipfile.ZipFile(numbers := io.BytesIO(), "w") as packed:
        packed.writestr("Index/Document.iwa", "")
    assert outcome(numbers.getvalue()) == (1, "numbers")
    whole = workbook(A=ROLLS)
    for damaged in (whole[:-300], changed(whole, SHEET, b"</sheetData>", b"")):
        assert outcome(damaged) == (1, "workbook")


def added(rows):
    return changed(workbook(A=ROLLS), SHEET, b"</sheetData>", rows + b"</sheetData>")


def test_the_extent_that_a_sheet_claims_does_not_count():
    for extent in (b"A1:CV1000000", b"A1:A2"):
        assert read(changed(workbook(A=ROLLS), SHEET, b"A1:A4", extent)) == "3 5 2"
    assert read(added(b'<row r="1048576"><c r="XFD1048576" s="0"/></row>')) == "3 5 2"


UNDER_CAPS = """
import resource, sys
from onedie import formats
from onedie.errors import UnreadableRolls
from onedie.formats import workbooks
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 100 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for path in sys.argv[1:]:
    try:
        formats.read(open(path, "rb").read())
    except UnreadableRolls as refusal:
        print(refusal.cause)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="It caps memory as Linux does.")
def test_a_small_file_that_asks_for_much_is_refused_under_a_cap(tmp_path):
    sheet = b'<sheet name="x" sheetId="1" r:id="rId1"/>'
    long_text = workbook(A=[["x" * 30_000]] * 20)
    entity = b'<!DOCTYPE x [<!ENTITY a "aaaaaaaaaa">]><worksheet'
    files = [
        ("many_cells", added(b'<row r="1000000"><c r="CV1000000"><v>1</v></c></row>')),
        ("many_cells", added(b'<row r="99999999999"/>')),
        ("many_cells", added(b"<row>" + b"<c/>" * 900_000 + b"</row>")),
        ("many_cells", added(b'<row><c r="XFD5"/></row>' * 50_000)),
        ("large_workbook", added(b" " * 150_000_000)),
        (
            "many_sheets",
            changed(added(b""), "xl/workbook.xml", b"<sheets>", b"<sheets>" + sheet * 999),
        ),
        ("too_large", long_text),
        ("workbook", changed(added(b""), SHEET, b"<worksheet", entity)),
    ]
    paths = [tmp_path / str(number) for number in range(len(files))]
    for path, (_, content) in zip(paths, files, strict=True):
        assert path.write_bytes(content) < formats.MAX_BYTES
    done = subprocess.run(
        [sys.executable, "-c", UNDER_CAPS, *paths], capture_output=True, text=True
    )
    assert done.stdout.split() == [cause for cause, _ in files], done.stderr
