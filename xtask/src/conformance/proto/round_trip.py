"""Sends seeded random messages through generated code, and checks the results with Python's protobuf.

Usage: round_trip.py TESTEE DESCRIPTORS MESSAGE...
"""

import itertools
import json
import math
import random
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any

from google.protobuf import (  # type: ignore
    descriptor_pb2,
    descriptor_pool,
    json_format,
    message_factory,
)
from google.protobuf.descriptor import FieldDescriptor as Field  # type: ignore

SEEDS = 100
MAX_DEPTH = 4
EDITION = "every.edition.Modern"
FORMATS = ("protobuf", "json")
TEXTS = ["", "plain", 'a "quote" \\ and\nline', "\0\x1f\x7f", "é漢🦀\u2028", "null", "1"]
INTEGERS = {
    Field.CPPTYPE_INT32: (-(2**31), 2**31 - 1),
    Field.CPPTYPE_INT64: (-(2**63), 2**63 - 1),
    Field.CPPTYPE_UINT32: (0, 2**32 - 1),
    Field.CPPTYPE_UINT64: (0, 2**64 - 1),
}

POOL = descriptor_pool.DescriptorPool()


def new(name: str) -> Any:
    return message_factory.GetMessageClass(POOL.FindMessageTypeByName(name))()


def scalar(field: Any, rng: random.Random) -> Any:
    if field.cpp_type in INTEGERS:
        least, greatest = INTEGERS[field.cpp_type]
        return rng.choice([least, greatest, 0, 1, min(2**53 + 1, greatest), rng.randint(least, greatest)])
    if field.cpp_type in (Field.CPPTYPE_DOUBLE, Field.CPPTYPE_FLOAT):
        any_size = rng.uniform(-1, 1) * 10.0 ** rng.randint(-37, 37)
        return rng.choice([0.0, 10.0, 0.1, math.inf, -math.inf, math.nan, any_size, any_size])
    if field.enum_type:
        is_open = not field.enum_type.is_closed and field.enum_type.name != "NullValue"
        return rng.choice([value.number for value in field.enum_type.values] + [777] * is_open)
    if field.type == Field.TYPE_BYTES:
        return rng.randbytes(rng.randrange(8))
    return rng.choice(TEXTS) if field.type == Field.TYPE_STRING else rng.choice([False, True])


def free_form(rng: random.Random, depth: int) -> Any:
    if depth > MAX_DEPTH or rng.random() < 0.6:
        return rng.choice([None, True, 0, 1.5, -1e300, rng.choice(TEXTS)])
    parts = {text: free_form(rng, depth + 1) for text in rng.sample(TEXTS, rng.randrange(3))}
    return rng.choice([parts, list(parts.values())])


def fill_well_known(message: Any, rng: random.Random, depth: int) -> bool:
    """Fills a well-known type with a value that its JSON form can represent. Returns False for other types."""
    nanos = rng.choice([0, 5_000_000, 7_000, rng.randrange(10**9)])
    match message.DESCRIPTOR.full_name.removeprefix("google.protobuf."):
        case "Timestamp":
            message.seconds, message.nanos = rng.randint(-62_135_596_800, 253_402_300_799), nanos
        case "Duration":
            sign = rng.choice([1, -1])
            message.seconds, message.nanos = sign * rng.choice([0, rng.randrange(315_576_000_000)]), sign * nanos
        case "FieldMask":
            message.paths.extend(rng.sample(["a", "long_name.part", "x1"], rng.randrange(3)))
        case "Value":
            json_format.ParseDict(free_form(rng, depth), message)
        case "Any":
            name = rng.choice(["every.v1.Everything", "google.protobuf.Duration", "google.protobuf.Struct"])
            message.type_url = f"type.googleapis.com/{name}"
            message.value = fill(new(name), rng, depth + 1).SerializeToString(deterministic=True)
        case _:
            return False
    return True


def fill(message: Any, rng: random.Random, depth: int) -> Any:
    if fill_well_known(message, rng, depth):
        return message
    for field in message.DESCRIPTOR.fields:
        is_too_deep = field.message_type and depth >= MAX_DEPTH
        if not field.is_required and (is_too_deep or rng.random() > 0.7 / (1 + depth)):
            continue
        held = getattr(message, field.name)
        if field.message_type and field.message_type.GetOptions().map_entry:
            key, value = field.message_type.fields
            for _ in range(rng.randrange(3)):
                if value.message_type:
                    fill(held[scalar(key, rng)], rng, depth + 1)
                else:
                    held[scalar(key, rng)] = scalar(value, rng)
        elif field.is_repeated:
            for _ in range(rng.randrange(3)):
                if field.message_type:
                    fill(held.add(), rng, depth + 1)
                else:
                    held.append(scalar(field, rng))
        elif field.message_type:
            held.SetInParent()
            fill(held, rng, depth + 1)
        else:
            setattr(message, field.name, scalar(field, rng))
    if message.DESCRIPTOR.full_name == EDITION and depth == 0:
        message.Extensions[POOL.FindExtensionByName("every.edition.note")] = rng.choice(TEXTS)
        message.Extensions[POOL.FindExtensionByName("every.edition.marks")].extend([1, -(2**63)])
        fill(message.Extensions[POOL.FindExtensionByName("every.edition.twin")], rng, depth + 1)
    return message


def to_json(message: Any, proto_names: bool) -> str:
    return str(json_format.MessageToJson(message, preserving_proto_field_name=proto_names, descriptor_pool=POOL))


def ask(testee: subprocess.Popen[bytes], request: Any) -> Any:
    assert testee.stdin and testee.stdout
    encoded = request.SerializeToString()
    testee.stdin.write(struct.pack("<I", len(encoded)) + encoded)
    testee.stdin.flush()
    (length,) = struct.unpack("<I", testee.stdout.read(4))
    return new("conformance.ConformanceResponse").FromString(testee.stdout.read(length))


def difference(testee: subprocess.Popen[bytes], message: Any, source: str, target: str, proto_names: bool) -> str:
    """Describes how generated code changed the message in converting it. Returns an empty string if it did not."""
    request, text = new("conformance.ConformanceRequest"), to_json(message, proto_names)
    request.message_type, request.requested_output_format = message.DESCRIPTOR.full_name, target.upper()
    setattr(request, f"{source}_payload", text if source == "json" else message.SerializeToString())
    response = ask(testee, request)
    if response.WhichOneof("result") != f"{target}_payload":
        return f"sent {text}\ngot {response}"
    if target == "json":
        returned = json_format.Parse(response.json_payload, type(message)(), descriptor_pool=POOL)
        # Python may write a 32-bit float with more digits than it needs.
        ours, theirs = (json.loads(it, parse_float=narrow, parse_int=narrow) for it in (response.json_payload, text))
        if ours != theirs:
            return f"expected {text}\ngot {response.json_payload}"
    else:
        returned = type(message).FromString(response.protobuf_payload)
        # Readers take a list whether or not it is packed, but the length shows it. prost shortens a map's entries.
        if request.message_type == EDITION and len(response.protobuf_payload) != message.ByteSize():
            return f"expected {message.SerializeToString()!r}\ngot {response.protobuf_payload!r}"
    # Compare as JSON, because NaN is not equal to itself and a message in an `Any` has many binary encodings.
    again = to_json(returned, proto_names)
    return "" if json.loads(again) == json.loads(text) else f"expected {text}\ngot {again}"


def closed_enum_difference(testee: subprocess.Popen[bytes], message: Any) -> str:
    """Names an enum field in which only one of Python and generated code takes an undeclared number."""
    for field in (field for field in message.DESCRIPTOR.fields if field.enum_type):
        request = new("conformance.ConformanceRequest")
        request.message_type, request.requested_output_format = message.DESCRIPTOR.full_name, "PROTOBUF"
        document = json.loads(to_json(message, True)) | {field.name: [777] if field.is_repeated else 777}
        request.json_payload = json.dumps(document)
        if ask(testee, request).HasField("parse_error") != field.enum_type.is_closed:
            return str(field.full_name)
    return ""


def narrow(number: str) -> bytes | float:
    return struct.pack("f", float(number)) if abs(float(number)) < 1e38 else float(number)


def main() -> None:
    program, descriptors, *names = sys.argv[1:]
    for file in descriptor_pb2.FileDescriptorSet.FromString(Path(descriptors).read_bytes()).file:
        POOL.Add(file)
    for name, proto_names in itertools.product(names, [False, True]):
        command = [program, *["--proto-names"] * proto_names]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as testee:
            for seed in range(SEEDS * proto_names, SEEDS * (proto_names + 1)):
                message = fill(new(name), random.Random(seed), 0)
                for source, target in itertools.product(FORMATS, FORMATS):
                    if found := difference(testee, message, source, target, proto_names):
                        sys.exit(f"{found}\n{name} of seed {seed} changed on the way from {source} to {target}")
            if name == EDITION and (found := closed_enum_difference(testee, fill(new(name), random.Random(0), 9))):
                sys.exit(f"{found} is open on one side, and closed on the other")
        spelling = "proto" if proto_names else "JSON"
        print(f"{name}: {SEEDS} random messages with {spelling} names survive binary and JSON, both ways")


if __name__ == "__main__":
    main()
