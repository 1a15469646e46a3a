"""Evaluates the Jinja in each given file with cloud-init, and validates the result against cloud-init's schema."""

import json
import sys
from pathlib import Path

import yaml  # type: ignore
from cloudinit.config.schema import get_schema, validate_cloudconfig_schema  # type: ignore
from cloudinit.handlers.jinja_template import render_jinja_payload  # type: ignore


def main(names: list[str]) -> None:
    schema = get_schema()
    data = json.loads(Path("instance-data.json").read_text())
    for name in names:
        text = render_jinja_payload(Path(name).read_text(), name, data)
        if not text or "CI_MISSING_JINJA_VAR" in text:
            sys.exit(f"{name}: can't evaluate the Jinja")
        validate_cloudconfig_schema(yaml.safe_load(text), schema, strict=True)


main(sys.argv[1:])
