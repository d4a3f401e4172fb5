"""The text of each operation in operations.graphql, by name and with the fragments that it needs."""

import re
from importlib.resources import files

_SOURCE = files("parley_hub").joinpath("operations.graphql").read_text(encoding="utf-8")


def _definitions(keywords: str) -> dict[str, str]:
    found = re.finditer(rf"^(?:{keywords}) (\w+).*?^}}", _SOURCE, re.MULTILINE | re.DOTALL)
    return {match[1]: " ".join(match[0].split()) for match in found}


_FRAGMENTS = _definitions("fragment")


def _with_fragments(text: str) -> list[str]:
    return [text, *(part for name in re.findall(r"\.\.\.(\w+)", text) for part in _with_fragments(_FRAGMENTS[name]))]


DOCUMENTS = {
    name: " ".join(dict.fromkeys(_with_fragments(text)))
    for name, text in _definitions("query|mutation|subscription").items()
}
