"""Checks a request body on standard input against the models of azure-mgmt-containerservice.

Usage: field_names.py ManagedCluster|AgentPool

Prints each key that the models lack or whose JSON type is wrong, and exits with 1 if there is one.
Exits with 2 if the argument is wrong or the input is not JSON.
"""

import json
import sys
from collections.abc import Iterator
from typing import Any

from azure.mgmt.containerservice import models

# A type is spelled as in `_attribute_map`: `str`, `[T]`, `{T}` or a model's name. A dict gives an object's keys.
Type = str | dict[str, Any]

JSON_TYPES: dict[type, str] = {
    type(None): "null",
    bool: "a boolean",
    int: "an integer",
    float: "a number",
    str: "a string",
    list: "an array",
    dict: "an object",
}
SCALARS: dict[str, type] = {
    "bool": bool,
    "int": int,
    "float": float,
    "str": str,
    "bytearray": str,
    "date": str,
    "iso-8601": str,
}


def keys_of(model: str) -> dict[str, Any]:
    """Returns the types of a model's JSON keys. A flattened key such as `properties.count` becomes a nested dict."""
    keys: dict[str, Any] = {}
    for attribute in getattr(models, model)._attribute_map.values():
        *parents, name = attribute["key"].split(".")
        level = keys
        for parent in parents:
            level = level.setdefault(parent, {})
        level[name] = attribute["type"]
    return keys


def problems(value: Any, expected: Type, path: str) -> Iterator[str]:
    if expected == "object":  # The models' name for any JSON value.
        return
    wanted = dict if isinstance(expected, dict) else list if expected.startswith("[") else SCALARS.get(expected, dict)
    # Types are compared exactly, as Python's bool is also an int.
    if type(value) is not wanted and (type(value), wanted) != (int, float):
        yield f"{path or '.'}: is {JSON_TYPES[type(value)]}, but must be {JSON_TYPES[wanted]}"
    elif isinstance(expected, dict):
        for key, member in value.items():
            if key in expected:
                yield from problems(member, expected[key], f"{path}.{key}")
            else:
                yield f"{path}.{key}: the models have no such key"
    elif expected.startswith("["):
        for index, item in enumerate(value):
            yield from problems(item, expected[1:-1], f"{path}[{index}]")
    elif expected.startswith("{"):
        for key, member in value.items():
            yield from problems(member, expected[1:-1], f"{path}[{json.dumps(key)}]")
    elif expected not in SCALARS:
        yield from problems(value, keys_of(expected), path)


def main(arguments: list[str]) -> int:
    if arguments not in (["ManagedCluster"], ["AgentPool"]):
        print(__doc__, file=sys.stderr)
        return 2
    try:
        body = json.load(sys.stdin)
    except ValueError as error:
        print(f"the input is not JSON: {error}", file=sys.stderr)
        return 2
    found = list(problems(body, arguments[0], ""))
    for problem in found:
        print(problem, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
