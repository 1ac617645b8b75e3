"""The catalogue format as a JSON Schema for editors, whose YAML readers give scalars their usual types."""

from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter

from museum.catalogue.keys import key
from museum.catalogue.schema import NAMED_MOMENTS, NAMED_WAITS, CatalogueFile, ExhibitEntry, TourEntry


@dataclass(kw_only=True)
class Catalogue(CatalogueFile):
    """A catalogue of the museum of computers that run."""

    exhibits: list[ExhibitEntry] = key([])
    tours: list[TourEntry] = key([])


def json_schema() -> dict[str, Any]:
    schema: dict[str, Any] = _loosened(TypeAdapter(Catalogue).json_schema())
    for name, words in (("WaitEntry", NAMED_WAITS), ("Moment", NAMED_MOMENTS)):
        schema["$defs"][name] = {"anyOf": [{"enum": list(words)}, schema["$defs"][name]]}
    for name in ("WaitEntry", "StepEntry"):
        schema["$defs"][name] |= {"minProperties": 1, "maxProperties": 1}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _loosened(node: Any) -> Any:
    if isinstance(node, list):
        return [_loosened(item) for item in node]
    if not isinstance(node, dict):
        return node
    node = {key: _loosened(value) for key, value in node.items()}
    if node.get("type") == "string" and "enum" not in node:
        return node | {"type": ["string", "number", "boolean"]}
    if node.get("type") == "number":  # YAML 1.1 reads 1e-5 as text
        return node | {"type": ["number", "string"], "pattern": r"^[-+]?[\d.]+([eE][-+]?\d+)?$"}
    if node.get("type") == "array" and node.get("items") == {"type": ["string", "number", "boolean"]}:
        return node | {"type": ["array", "string", "number"]}
    return node
