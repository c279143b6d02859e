import io
import json
import re
import subprocess
import sys
import venv
import zipfile
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import psutil
import pytest

from onedie import formats, local
from onedie.rules import Play, position_from_play, score
from tests.support.api import Api, ok, refused
from tests.support.needs import program
from tests.support.reading import lines, outcome, read, workbook
from tests.support.servers import Server, embedded, onedie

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
        assert formats.read(content[f"{name}.xlsx"]).position == position_from_play(PLAY)
    assert outcome(content["typo.xlsx"]) == (4, "not_a_face")
    for kind in (".xls", ".ods"):
        response = sqlite_api.post("/v1/rolls/parse", content=content[f"column{kind}"])
        detail = refused(response, 422, "unreadable_rolls")["detail"]
        assert kind in detail and "Save As" in detail

    parsed = ok(sqlite_api.post("/v1/rolls/parse", content=content["export.xlsx"]))
    scored = json.loads(onedie("score", "--json", "-f", str(saved / "export.xlsx")).stdout)
    assert ok(sqlite_api.score(**parsed["play"])) == scored
    assert parsed["play"] == position_from_play(PLAY).as_play()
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


def test_strict_open_xml_is_read():
    out = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(A=ROLLS))) as usual,
        zipfile.ZipFile(out, "w") as strict,
    ):
        for name in usual.namelist():
            old = rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006"
            strict.writestr(name, re.sub(old, rb"purl.oclc.org/ooxml/\1", usual.read(name)))
    assert read(out.getvalue()) == "3 5 2"


def test_a_formula_gives_its_saved_value_unless_it_has_none_or_sums_up_those_above():
    def with_last(formula, value):
        return added(f'<row r="5"><c r="A5"><f>{formula}</f><v>{value}</v></c></row>'.encode())

    assert read(with_last("A4+2", 4)) == "3 5 2 4"
    assert outcome(with_last("A4+2", "")) == (5, "unsaved")
    assert read(workbook(A=[["Value", "Total"], [3, "=A2"], [5, "=B2+A3"]])) == "3 5"
    reading = formats.read(with_last("MAX(A2:A4)", 5))
    assert (len(reading.rolls), reading.other_lines[-1]) == (3, (5, "# =MAX(A2:A4)"))


def test_rows_that_a_filter_hides_are_read_and_that_is_told():
    reading = formats.read(
        changed(workbook(A=ROLLS), SHEET, b'<row r="3"', b'<row r="3" hidden="1"')
    )
    assert len(reading.rolls) == 3 and "hidden" in reading.other_lines[-1].text


def test_bare_columns_are_not_read_across():
    assert outcome(workbook(A=[[3, 1, 6], [5, 1, 4], [2, 6, 3]])) == (1, "no_heading")


def costly_workbooks():
    """Small files that ask much of the parser, by name."""
    sheet = b'<sheet name="x" sheetId="1" r:id="rId1"/>'

    def styled(form, count):
        formats = b'<numFmts count="1"><numFmt numFmtId="164" formatCode="%b"/></numFmts>' % form
        book = changed(added(b""), "xl/styles.xml", b'<numFmts count="0" />', formats)
        styles = b'<xf numFmtId="164"/>' * count + b"</cellXfs>"
        return changed(book, "xl/styles.xml", b"</cellXfs>", styles)

    long_sheet = added(b"<row><c><v>1</v></c></row>" * 29_000)
    return {
        "a long format": styled(b"[" * 1_000_000, 1),
        "many styles": styled(b"[" * 10_000, 20_000),
        "one sheet many times": changed(
            long_sheet, "xl/workbook.xml", b"<sheets>", b"<sheets>" + sheet * 50
        ),
        "a far cell": added(b'<row r="1000000"><c r="CV1000000"><v>1</v></c></row>'),
        "a far row": added(b'<row r="99999999999"/>'),
        "many empty cells": added(b"<row>" + b"<c/>" * 900_000 + b"</row>"),
        "much to unpack": added(b" " * 150_000_000),
        "long texts": workbook(A=[["x" * 30_000]] * 20),
        "an entity": changed(
            added(b""), SHEET, b"<worksheet", b'<!DOCTYPE x [<!ENTITY a "aa">]><worksheet'
        ),
    }


@pytest.mark.slow
def test_a_small_file_that_asks_for_much_is_refused_while_the_server_answers(sqlite_url):
    causes = "too much time or memory|larger than 256 KiB|not an .xlsx workbook"
    with Server(sqlite_url) as server, Api(server.url) as api, ThreadPoolExecutor(1) as pool:
        for name, content in costly_workbooks().items():
            reply = pool.submit(api.post, "/v1/rolls/parse", content=content)
            ok(api.game().roll(4), 201)
            assert re.search(causes, refused(reply.result(), 422, "unreadable_rolls")["detail"]), (
                name
            )
        assert psutil.Process(server.process.pid).children() == []


def python_that(tmp_path, first):
    """A Python that runs these statements, and then the program that it is given."""
    script = tmp_path / "python"
    script.write_text(
        f"#!{sys.executable}\nimport runpy, sys\n{first}\n"
        "del sys.argv[:2]\nrunpy.run_path(sys.argv[0], run_name='__main__')\n"
    )
    script.chmod(0o700)
    return str(script)


def test_a_python_that_reserves_much_as_it_starts_reads_a_workbook(tmp_path, monkeypatch):
    reserve = "import mmap; kept = mmap.mmap(-1, 2**30)"
    monkeypatch.setattr(sys, "executable", python_that(tmp_path, reserve))
    assert read(workbook(A=[[3]] * 5000)) == " ".join("3" * 5000)


def test_a_program_that_finds_onedie_through_its_path_reads_a_workbook(tmp_path):
    venv.create(tmp_path / "bare")
    (tmp_path / "rolls.xlsx").write_bytes(workbook(A=ROLLS))
    program = (
        f"import pathlib, sys; sys.path += {sys.path!r}; from onedie import local; "
        "print(len(local.read_rolls(pathlib.Path('rolls.xlsx'))))"
    )
    command = [tmp_path / "bare/bin/python", "-c", program]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).stdout == b"3\n"


@pytest.mark.parametrize("fault", ["sys.modules['openpyxl'] = None", "sys.exit()", None])
def test_a_failure_to_start_is_not_blamed_on_the_workbook(fault, tmp_path, monkeypatch, sqlite_url):
    python = python_that(tmp_path, fault) if fault else str(tmp_path / "missing")
    monkeypatch.setattr(sys, "executable", python)
    with pytest.raises(OSError, match="did not start"):
        local.read_rolls(workbook(A=ROLLS))
    with embedded(sqlite_url) as url, Api(url) as api:
        reply = api.post("/v1/rolls/parse", content=workbook(A=ROLLS))
        page = api.post("/import", files={"file": ("rolls.xlsx", workbook(A=ROLLS))})
    detail = refused(reply, 503, "unavailable")["detail"]
    assert "cannot open workbooks" in detail and str(tmp_path) not in detail
    assert "nothing wrong with your file" in page.text
