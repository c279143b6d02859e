import json
import re
import subprocess
import sys

import jsonschema
import pytest
from openapi_spec_validator import OpenAPIV31SpecValidator

from tests.support.api import TWO, ok
from tests.support.needs import ROOT
from tests.support.servers import APP_KEY

DOCUMENT = json.loads((ROOT / "openapi/openapi.json").read_text(encoding="utf-8"))
OPERATIONS = [operation for path in DOCUMENT["paths"].values() for operation in path.values()]


def test_the_served_document_is_the_committed_one_and_valid(sqlite_api):
    assert ok(sqlite_api.get("/openapi.json")) == DOCUMENT
    OpenAPIV31SpecValidator(DOCUMENT).validate()


def test_the_document_and_the_sdk_are_not_stale():
    subprocess.run([sys.executable, ROOT / "openapi/generate.py", "--check"], check=True)


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda operation: operation["operationId"])
def test_an_operation_is_described_and_its_examples_fit(operation):
    assert operation["description"] and "429" in operation["responses"]
    successes = [reply for status, reply in operation["responses"].items() if status < "300"]
    for part in (operation.get("requestBody", {}), *successes):
        for content in part.get("content", {}).values():
            schema = {**content["schema"], "components": DOCUMENT["components"]}
            jsonschema.validate(content["example"], schema)


def test_the_docs_page_needs_no_other_host(sqlite_api):
    addresses = re.findall(r'(?:src|href)="([^"]+)"', sqlite_api.get("/docs").text)
    assert len(addresses) >= 2
    for address in addresses:
        assert re.match("/[^/]", address) and sqlite_api.get(address).status_code == 200


@pytest.mark.slow
@pytest.mark.parametrize("on_a_real_game", [False, True])
def test_schemathesis_finds_no_fault(server, api, tmp_path, on_a_real_game):
    checks = "not_a_server_error status_code_conformance content_type_conformance"
    checks += " response_headers_conformance response_schema_conformance"
    # An open stream never ends, so it has tests of its own.
    skipped, phases, config = (
        ["games.watch", "summaries.watch"],
        "examples,coverage,fuzzing,stateful",
        "",
    )
    if on_a_real_game:
        game = api.game("long_shot", players=TWO, rolls=[3], key=APP_KEY)
        skipped, phases = [*skipped, "games.delete", "games.end"], "examples,fuzzing"
        config = f'[parameters]\n"path.id" = "{game.id}"\n"path.index" = 0\n'
    (tmp_path / "schemathesis.toml").write_text(config)
    done = subprocess.run(
        [
            *(sys.executable, "-X", "utf8", "-m", "schemathesis.cli", "run"),
            *(f"{server.url}/openapi.json", "--header", f"Authorization: Bearer {APP_KEY}"),
            *("--checks", ",".join(checks.split()), "--phases", phases),
            *("--seed", "1", "--max-examples", "15", "--generation-database", "none"),
            *(word for name in skipped for word in ("--exclude-operation-id", name)),
        ],
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"\d{3,} generated", done.stdout), done.stdout
    if on_a_real_game:
        assert game.get()["version"] > 0


@pytest.mark.parametrize(
    ("path", "method"),
    [
        (path, method)
        for path, operations in DOCUMENT["paths"].items()
        for method in operations
        if not path.endswith("/events")
    ],
)
def test_a_route_needs_what_it_declares(sqlite_api, path, method):
    operation, game = DOCUMENT["paths"][path][method], sqlite_api.game(rolls=[1, 2])
    example = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
    group = sqlite_api.group()
    id, key = (group.id, group.key) if "groups" in path else (game.id, game.host)
    address = path.format(id=id, index=1, variant="runs").removeprefix("/v1")
    if "group" in [parameter["name"] for parameter in operation["parameters"]]:
        address += f"?group={group.id}"

    def code(**options):
        response = sqlite_api.call(method, address, example.get("example"), **options)
        return None if response.is_success else response.json()["code"]

    def declares(header):
        return header in [parameter["name"] for parameter in operation["parameters"]]

    assert (code() == "key_required") == (operation["security"] == [{"key": []}])
    key = key if "{id}" in path else APP_KEY
    is_stale = code(key=key, headers={"If-Match": '"stale"'}) == "precondition_failed"
    assert is_stale == declares("If-Match")
    assert (code(key=key, once="k" * 256) == "invalid_request") == declares("Idempotency-Key")


def test_the_reference_opens_with_scoring_creating_and_rolling(sqlite_api):
    document = sqlite_api.get("/openapi.json").json()
    operations = [each for path in document["paths"].values() for each in path.values()]
    # As Swagger UI lists them.
    tags = [tag["name"] for tag in document["tags"]]
    listed = [o["operationId"] for o in sorted(operations, key=lambda o: tags.index(o["tags"][0]))]
    assert listed[0] == "score" and listed[4:7] == ["games.create", "games.list", "games.roll"]


def test_each_enum_is_one_named_schema():
    schemas = DOCUMENT["components"]["schemas"]
    named = [tuple(schema["enum"]) for schema in schemas.values() if "enum" in schema]
    assert json.dumps(DOCUMENT).count('"enum":') == len(named) == len(set(named))
    assert schemas["NextKind"]["enum"] == ["opening", "turn"]


@pytest.mark.parametrize(
    "name", ["roll", "undo", "correct", "rewrite", "update", "add_player", "end"]
)
def test_an_example_works_on_the_game_that_the_first_example_creates(sqlite_api, name):
    def example(operation):
        return operation["requestBody"]["content"]["application/json"]["example"]

    game = sqlite_api.game(**example(DOCUMENT["paths"]["/v1/games"]["post"]))
    for path, operations in DOCUMENT["paths"].items():
        for method, operation in operations.items():
            if operation["operationId"] == f"games.{name}":
                index = {p["name"]: p.get("example") for p in operation["parameters"]}.get("index")
                address = path.format(id=game.id, index=index).removeprefix("/v1")
                sqlite_api.call(method, address, example(operation), key=game.host)
    assert game.get()["version"] == 1
