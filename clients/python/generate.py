"""Writes the types from the OpenAPI document, and the sync client from the async one."""

import argparse
import copy
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import unasync

HERE = Path(__file__).resolve().parent
PACKAGE = HERE / "src/tabyard"
DOCUMENT = HERE.parents[1] / "openapi/openapi.json"
HEADER = "# Written by generate.py from {}. Do not edit.\n\n"

# A method takes its body's required fields as parameters, and these too. The other fields are its options.
PARAMETERS = {"Type": "text", "Navigate": "url", "Find": "text", "SelectTab": "tab_id", "CloseTab": "tab_id"}

COMMON_FLAGS = """
    --input-file-type openapi --ignore-pyproject --target-python-version 3.10 --formatters builtin --disable-timestamp
    --enum-field-as-literal all --use-type-alias --use-schema-description --use-field-description
    --use-single-line-docstring --strict-nullable
"""
REPLY_FLAGS = "--output-model-type pydantic_v2.BaseModel --base-class tabyard._reply.Reply --use-default-kwarg"
OPTION_FLAGS = "--output-model-type typing.TypedDict --no-use-closed-typed-dict --special-field-name-prefix="

SYNC_NAMES = {
    "AsyncClient": "Client",
    "AsyncConnections": "Connections",
    "AsyncPage": "Page",
    "AsyncTabyard": "Tabyard",
    "AsyncTransport": "Transport",
    "_async_runtime": "_sync_runtime",
    "aclose": "close",
    "aiter_bytes": "iter_bytes",
}

Json = dict[str, Any]


def run(*arguments: str | Path, given: str = "") -> str:
    command = [sys.executable, "-X", "utf8", "-m", *arguments]
    return subprocess.check_output(command, input=given, encoding="utf-8")


def names_in(part: object) -> set[str]:
    return set(re.findall(r"#/components/schemas/(\w+)", json.dumps(part)))


def reachable(names: set[str], schemas: Json) -> Json:
    while more := names_in([schemas[name] for name in names]) - names:
        names = names | more
    return {name: schemas[name] for name in sorted(names)}


def simplified(part: Any) -> Any:
    """Leaves bounds to the service, and ids as plain texts."""
    if isinstance(part, list):
        return [simplified(item) for item in part]
    if not isinstance(part, dict):
        return part
    bounds = {"minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "pattern", "examples"}
    return {
        key: simplified(value)
        for key, value in part.items()
        # A field that has such a name has a schema as its value.
        if (key not in bounds or isinstance(value, dict))
        and (key, value) not in [("format", "uuid"), ("default", None)]
    }


def operations(document: Json) -> Iterator[tuple[str, Json]]:
    return ((path, operation) for path, methods in document["paths"].items() for operation in methods.values())


def reply_schemas(document: Json) -> Json:
    responses = [operation["responses"] for _, operation in operations(document)]
    schemas = copy.deepcopy(reachable(names_in(responses) | {"Problem"}, document["components"]["schemas"]))
    for schema in schemas.values():
        for name, field in schema.get("properties", {}).items():
            # The service leaves some lists out when they are empty.
            if field.get("type") == "array" and name not in schema.get("required", []):
                field["default"] = []
    return schemas


def option_schemas(document: Json) -> Json:
    schemas = document["components"]["schemas"]
    options = {"TokenOptions": schemas["NewToken"], "SessionFilters": session_filters(document)}
    for name, body in schemas.items():
        if name.endswith("Body"):
            tool = name.removesuffix("Body")
            taken = [*body.get("required", []), PARAMETERS.get(tool)]
            fields = {field: schema for field, schema in body["properties"].items() if field not in taken}
            options[f"{tool}Options"] = {"type": "object", "properties": fields}
    return reachable({*options, "Command"}, schemas | options)


def session_filters(document: Json) -> Json:
    fields = {}
    for parameter in document["paths"]["/v1/sessions"]["get"]["parameters"]:
        name = "from_" if parameter["name"] == "from" else parameter["name"]
        fields[name] = parameter["schema"] | {key: parameter[key] for key in parameter.keys() & {"description"}}
        if fields[name].get("format") == "date-time":
            fields[name] |= {"x-python-type": "datetime.datetime | str"}
    return {"type": "object", "properties": fields}


def types(schemas: Json, flags: str) -> str:
    document = {"openapi": "3.1.0", "paths": {}, "components": {"schemas": simplified(schemas)}}
    code = run("datamodel_code_generator", *COMMON_FLAGS.split(), *flags.split(), given=json.dumps(document))
    return re.sub(r"\A(#.*\n)+", "", code)


def keyed_routes(document: Json) -> str:
    paths = [
        path
        for path, operation in operations(document)
        if any(parameter["name"] == "Idempotency-Key" for parameter in operation.get("parameters", []))
    ]
    return f"KEYED_ROUTES = {sorted(paths)!r}\n"


def sync_version(source: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        unasync.unasync_files([str(source)], [unasync.Rule(str(source.parent), folder, SYNC_NAMES)])
        return (Path(folder) / source.name).read_text("utf-8")


def tidy(path: Path, code: str) -> str:
    flags = ["--quiet", "--no-cache", "--config", str(HERE / "pyproject.toml"), "--stdin-filename", str(path)]
    return run("ruff", "format", *flags, given=run("ruff", "check", "--fix-only", "--unsafe-fixes", *flags, given=code))


def generated_files() -> dict[Path, str]:
    document = json.loads(DOCUMENT.read_text("utf-8"))
    header = HEADER.format("openapi/openapi.json")
    files = {
        PACKAGE / "replies.py": header + types(reply_schemas(document), REPLY_FLAGS),
        PACKAGE / "options.py": header + types(option_schemas(document), OPTION_FLAGS),
        PACKAGE / "_routes.py": header + keyed_routes(document),
    }
    for source in (PACKAGE / "_async").glob("*.py"):
        files[PACKAGE / "_sync" / source.name] = HEADER.format(f"_async/{source.name}") + sync_version(source)
    return {path: tidy(path, code) for path, code in files.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
    only_checks = parser.parse_args().check

    files = generated_files()
    stale = [path for path, code in files.items() if not path.exists() or path.read_text("utf-8") != code]
    left_over = [path for path in (PACKAGE / "_sync").glob("*.py") if path not in files]
    if only_checks and (stale or left_over):
        names = ", ".join(str(path.relative_to(PACKAGE)) for path in stale + left_over)
        sys.exit(f"Stale in the Python client: {names}. Run clients/python/generate.py.")
    for path in stale:
        path.parent.mkdir(exist_ok=True)
        path.write_text(files[path], "utf-8")
    for path in left_over:
        path.unlink()


if __name__ == "__main__":
    main()
