"""Parses an AKS node's configuration strictly from standard input, and writes it back.

Usage: read_strictly.py DESCRIPTORS names|numbers
"""

import sys
from pathlib import Path

from google.protobuf import descriptor_pb2, json_format, message_factory  # type: ignore

files = descriptor_pb2.FileDescriptorSet.FromString(Path(sys.argv[1]).read_bytes()).file
configuration = message_factory.GetMessages(files)["aksnodeconfig.v1.Configuration"]()
json_format.Parse(sys.stdin.read(), configuration)
numbers = sys.argv[2] == "numbers"
print(json_format.MessageToJson(configuration, preserving_proto_field_name=True, use_integers_for_enums=numbers))
