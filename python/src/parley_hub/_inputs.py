"""Turns Python's arguments into the server's inputs."""

import base64
import json
import mimetypes
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic.alias_generators import to_camel
from pydantic_core import to_jsonable_python

from .models import Capability
from .options import File

Json = dict[str, Any]


def to_json(value: object) -> str:
    """It also takes whatever pydantic can write, such as models, dataclasses and dates."""
    return json.dumps(value, ensure_ascii=False, allow_nan=False, default=to_jsonable_python)


def _attachment(file: File | Path) -> Json:
    if isinstance(file, Path):
        file = File(file.name, file.read_bytes())
    if not isinstance(file, File):
        raise TypeError(f"An attachment must be a File or a Path, not {type(file).__name__}.")
    content = file.content.encode() if isinstance(file.content, str) else file.content
    content_type = file.content_type or mimetypes.guess_type(file.name)[0]
    return fields(name=file.name, base64=base64.b64encode(content).decode(), content_type=content_type)


def _capability(one: Capability | str) -> Json:
    return fields(name=one) if isinstance(one, str) else fields(**dict(one))


_LISTS: dict[str, Any] = {"attachments": _attachment, "capabilities": _capability}


def fields(**given: Any) -> Json:
    """Names go into camel case, and None is left out. Keys inside a value are the user's own, and stay."""
    return {
        to_camel(name): [_LISTS[name](one) for one in value] if name in _LISTS else value
        for name, value in given.items()
        if value is not None
    }


def known(options: Mapping[str, Any], kind: type) -> Json:
    """Refuses a misspelt option as Python refuses any other keyword."""
    for name in options.keys() - kind.__annotations__.keys():
        raise TypeError(f"There is no option {name!r}. Choose from {', '.join(sorted(kind.__annotations__))}.")
    return dict(options)


def take(options: Json, kind: type) -> Json:
    """Moves the options of one kind out of the others."""
    return {name: options.pop(name) for name in kind.__annotations__ if name in options}


def utf16_length(text: str) -> int:
    """The server counts offsets as JavaScript does."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
