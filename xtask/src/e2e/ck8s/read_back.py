"""Renders and validates each given cloud-config with cloud-init, all in one process.

Prints one JSON object that maps each name to the configuration that `k8s` would read.
"""

import json
import sys
from pathlib import Path

import yaml  # type: ignore[import-untyped]
from cloudinit.config.schema import get_schema, validate_cloudconfig_schema
from cloudinit.handlers.jinja_template import render_jinja_payload_from_file


def configuration(name: str) -> object:
    text = render_jinja_payload_from_file(Path(name).read_text(), name, "instance-data.json")
    if not text or "CI_MISSING_JINJA_VAR" in text:
        sys.exit(f"can't evaluate the Jinja in {name}")
    document = yaml.safe_load(text)
    validate_cloudconfig_schema(document, get_schema(), strict=True)
    files = {file["path"]: file["content"] for file in document["write_files"]}
    return yaml.safe_load(files["/capi/etc/config.yaml"])


json.dump({name: configuration(name) for name in sys.argv[1:]}, sys.stdout)
