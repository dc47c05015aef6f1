"""Writes truearc/_generated from the schemas: the keywords and the results of each operation."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

SCHEMAS = Path(__file__).parents[2] / "schemas"
FOLDER = Path(__file__).parent / "truearc/_generated"

Schema = dict[str, Any]


def forms(schema: Schema, definitions: Schema) -> Iterator[Schema]:
    """Each form that a value may take, and that the items of a list may."""
    yield schema
    items = schema.get("items", [])
    inner = [items] if isinstance(items, dict) else list(items)
    inner += [it for key in ("allOf", "anyOf", "oneOf") for it in schema.get(key, [])]
    if "$ref" in schema:
        inner.append(definitions[schema["$ref"].rpartition("/")[2]])
    for it in inner:
        yield from forms(it, definitions)


def kinds(schema: Schema, definitions: Schema) -> set[str]:
    types = [form.get("type", []) for form in forms(schema, definitions)]
    return {kind for it in types for kind in ([it] if isinstance(it, str) else it)}


def objects(node: object) -> Iterator[Schema]:
    if isinstance(node, dict):
        if "properties" in node:
            yield node
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from objects(child)


def number_fields(responses: Schema) -> list[str]:
    """The names of the fields that hold numbers. No field of such a name may hold text."""
    fields = [
        (name, kinds(field, responses["definitions"]))
        for it in objects(responses)
        for name, field in it["properties"].items()
    ]
    numbers = {name for name, held in fields if "number" in held}
    if both := numbers & {name for name, held in fields if "string" in held}:
        sys.exit(f"error: {sorted(both)} name both numbers and text in the responses")
    return sorted(numbers)


def options(requests: Schema) -> Schema:
    """Each request, less the inputs that its function takes as arguments."""
    definitions = requests["definitions"]
    for name, request in definitions.items():
        keywords = {}
        for key, field in request.get("properties", {}).items():
            held = kinds(field, definitions)
            if "object" in held or (name, key) == ("SimulateRequest", "rule"):
                continue
            if {"array", "number"} <= held:
                array = {"type": "object", "customTypePath": "numpy.typing.ArrayLike"}
                field = {"description": field["description"], "anyOf": [array, {"type": "null"}]}
            elif "array" in held:
                field["anyOf"].append({"type": "null"})
            field.pop("default", None)
            keywords["from_" if key == "from" else key] = field
        if keywords:
            request["properties"] = keywords
    return requests


def generate(schema: Schema, name: str, *flags: str) -> None:
    command = [sys.executable, "-m", "datamodel_code_generator", "--input-file-type=jsonschema"]
    command += [
        "--target-python-version=3.10",
        "--enum-field-as-literal=all",
        "--formatters=builtin",
    ]
    command += ["--use-field-description", "--disable-timestamp", "--disable-warnings", *flags]
    stub = subprocess.check_output(command, input=json.dumps(schema), encoding="utf-8")
    (FOLDER / f"{name}.pyi").write_text(stub, "utf-8")


def main() -> None:
    requests, responses = (
        json.loads((SCHEMAS / f"{name}.schema.json").read_text("utf-8"))
        for name in ("requests", "responses")
    )
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / "__init__.py").write_text(f"NUMBER_FIELDS = frozenset({number_fields(responses)})\n")
    typed_dicts = ["--output-model-type=typing.TypedDict", "--use-generic-container-types"]
    generate(options(requests), "requests", *typed_dicts)
    records = ["--output-model-type=dataclasses.dataclass", "--base-class=truearc._results.Record"]
    for fields in (it["properties"] for it in objects(responses)):
        # A field of this name hides the type from those after it.
        if "float" in fields:
            fields["float"] = fields.pop("float")
    generate(responses, "responses", *records)


if __name__ == "__main__":
    main()
