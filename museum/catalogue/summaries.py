"""Exhibits and machines as JSON, for every face, and the search over them."""

import dataclasses
import re
from collections.abc import Iterable
from typing import Any

from museum.catalogue.entries import Exhibit
from museum.model import MachineSpec
from museum.storage import media

Summary = dict[str, Any]
_MARKUP = re.compile(r"\]\([^)]*\)|[*`\[]")
_TOLD = ("id", "machine", "title", "year", "provenance", "sources", "story", "tags")
PROVENANCE = {
    "original": "period software, byte for byte",
    "reconstruction": "our code for a documented program",
    "demonstration": "written to show an idea",
}


def exhibit_summary(exhibit: Exhibit) -> Summary:
    """`ready` is false while original media that the exhibit needs are not in the store."""
    told = {key: getattr(exhibit.entry, key) for key in _TOLD}
    needs = [original.sha256 for original in exhibit.originals]
    return told | {"machine_name": exhibit.spec.name, "needs": needs, "ready": all(map(media.has, needs))}


def search(summaries: Iterable[Summary], words: Iterable[str] = (), machine: str | None = None) -> list[Summary]:
    """The exhibits whose description has every one of the words, or of the phrases in quotation marks."""
    terms = (term for given in words for term in re.findall(r'"[^"]+"|[^\s"]+', given.casefold()))
    patterns = [r"(?<!\w)" + r"\s+".join(map(re.escape, term.strip('"').split())) for term in terms]

    def matches(summary: Summary) -> bool:
        parts = [summary[key] for key in ("id", "title", "story", "provenance", "year", "machine_name")]
        text = _MARKUP.sub("", " ".join(map(str, parts + summary["tags"])).casefold())
        return machine in (None, summary["machine"]) and all(re.search(pattern, text) for pattern in patterns)

    return list(filter(matches, summaries))


def machine_summary(spec: MachineSpec) -> Summary:
    summary = {name: getattr(spec, name) for name in ("id", "name", "maker", "year", "summary", "story", "sources")}
    summary["annex_of"] = spec.annex_of
    lists = {name: [dataclasses.asdict(i) for i in getattr(spec, name)] for name in ("options", "languages", "formats")}
    return summary | lists | {"figures": dict(spec.figures), "fidelity": dataclasses.asdict(spec.fidelity)}
