"""Writes the JSON Schemas of scene files, job files and lines of steps files, from the protos.

Usage: schema.py FOLDER
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from google.protobuf.descriptor_pb2 import DescriptorProto, FieldDescriptorProto, FileDescriptorSet

Schema = dict[str, Any]
Place = tuple[int, ...]

SCALARS: dict[int, Schema] = {
    FieldDescriptorProto.TYPE_DOUBLE: {"type": "number"},
    FieldDescriptorProto.TYPE_FLOAT: {"type": "number"},
    FieldDescriptorProto.TYPE_UINT32: {"type": "integer", "minimum": 0, "maximum": 2**32 - 1},
    FieldDescriptorProto.TYPE_BOOL: {"type": "boolean"},
    FieldDescriptorProto.TYPE_STRING: {"type": "string"},
    FieldDescriptorProto.TYPE_BYTES: {"type": "object"},
}
# The numbers of fields in descriptor.proto, by which a comment is found.
MESSAGES, FIELDS, NESTED = 4, 2, 3


class Protos:
    def __init__(self) -> None:
        self.messages: dict[str, tuple[DescriptorProto, Place, dict[Place, str]]] = {}
        self.enums: dict[str, list[str]] = {}
        with tempfile.NamedTemporaryFile() as out:
            options = ["--include_imports", "--include_source_info", "-o", out.name]
            command = ["protoc", *options, "farlight/v1/service.proto", "farlight/v1/job.proto"]
            subprocess.run(command, cwd=Path(__file__).parent, check=True)
            files = FileDescriptorSet.FromString(Path(out.name).read_bytes()).file
        for file in files:
            comments = {
                tuple(place.path): " ".join(place.leading_comments.split())
                for place in file.source_code_info.location
            }
            for index, message in enumerate(file.message_type):
                self.add(message.name, message, (MESSAGES, index), comments)

    def add(
        self, name: str, message: DescriptorProto, place: Place, comments: dict[Place, str]
    ) -> None:
        self.messages[name] = (message, place, comments)
        for enum in message.enum_type:
            self.enums[f"{name}.{enum.name}"] = [value.name for value in enum.value]
        for index, nested in enumerate(message.nested_type):
            self.add(f"{name}.{nested.name}", nested, (*place, NESTED, index), comments)

    def value(self, field: FieldDescriptorProto, defined: dict[str, Schema]) -> Schema:
        name = field.type_name.removeprefix(".farlight.v1.")
        if name in self.enums:
            any_case = re.sub(
                "[a-z]", lambda m: f"[{m[0]}{m[0].upper()}]", "|".join(self.enums[name])
            )
            return {
                "type": "string",
                "anyOf": [{"enum": self.enums[name]}, {"pattern": f"^({any_case})$"}],
            }
        if name not in self.messages:
            return SCALARS[field.type]
        if name not in defined:
            defined[name] = self.message(name, defined)
        return {"$ref": f"#/$defs/{name}"}

    def field(
        self, owner: str, field: FieldDescriptorProto, comment: str, defined: dict[str, Schema]
    ) -> Schema:
        entry = self.messages.get(field.type_name.removeprefix(".farlight.v1."))
        if entry and entry[0].options.map_entry:
            return {
                "type": "object",
                "additionalProperties": self.value(entry[0].field[1], defined),
            }
        item = self.value(field, defined)
        if field.label != field.LABEL_REPEATED:
            return item
        if owner in ("Mesh", "Vertices") or field.name == "matrix":  # They may be in rows.
            return {"type": "array", "items": {"anyOf": [item, {"type": "array", "items": item}]}}
        schema: Schema = {"type": "array", "items": item}
        if length := re.match(r"(\d) (?:\w+ )?numbers(?:, or (\d))?", comment):
            schema |= {"minItems": int(length[1]), "maxItems": int(length[2] or length[1])}
        return schema

    def message(self, name: str, defined: dict[str, Schema]) -> Schema:
        message, place, comments = self.messages[name]
        properties = {}
        for index, field in enumerate(message.field):
            comment = comments.get((*place, FIELDS, index), "")
            described = {"description": comment} if comment else {}
            properties[field.name] = described | self.field(name, field, comment, defined)
        schema: Schema = {"description": comments[place]} if comments.get(place) else {}
        return schema | {"type": "object", "additionalProperties": False, "properties": properties}

    def document(self, root: str) -> Schema:
        defined: dict[str, Schema] = {}
        schema = self.message(root, defined)
        schema["properties"]["$schema"] = {"type": "string"}
        draft = "https://json-schema.org/draft/2020-12/schema"
        return {"$schema": draft, "title": f"Farlight {root}", **schema, "$defs": defined}


def compact(value: Any, depth: int) -> str:
    """As JSON with a line for each field."""
    if not isinstance(value, dict) or not value or ("properties" not in value and depth <= 0):
        return json.dumps(value)
    inner = {"properties": 1, "$defs": 1}
    return (
        "{\n"
        + ",\n".join(f"{json.dumps(k)}: {compact(v, inner.get(k, 0))}" for k, v in value.items())
        + "}"
    )


if __name__ == "__main__":
    protos = Protos()
    for root, stem in (("Scene", "scene"), ("StepLine", "step"), ("Job", "job")):
        (Path(sys.argv[1]) / f"{stem}.schema.json").write_text(
            compact(protos.document(root), 1) + "\n"
        )
