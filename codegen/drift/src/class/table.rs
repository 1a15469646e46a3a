//! The catalogue. A test runs each example, and expects its class and no other.

use super::{About, Example, Harm};

macro_rules! classes {
    ($($variant:ident $name:literal $harm:ident $meaning:literal $consequence:literal $form:ident $example:tt)*) => {
        /// A kind of change.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Class {
            $(#[doc = $meaning] $variant,)*
        }

        impl Class {
            /// Every class.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub(crate) fn about(self) -> About {
                match self {
                    $(Self::$variant => About {
                        name: $name,
                        harm: Harm::$harm,
                        meaning: $meaning,
                        consequence: $consequence,
                        example: Example::$form $example,
                    },)*
                }
            }
        }
    };
}

classes! {
    ScopeChanged "scope-changed" Breaking
        "The kind goes from namespaced to cluster-wide, or back."
        "Every client calls URLs that no longer exist."
        Crd("scope: Namespaced", "scope: Cluster")
    KindChanged "kind-changed" Breaking
        "`kind` or `listKind` has another name."
        "Documents and clients that use the old name are refused."
        Crd("names: {kind: Widget, plural: widgets}", "names: {kind: Gadget, singular: widget, plural: widgets}")
    VersionAdded "version-added" None
        "A version or a whole schema is new, or is served again."
        "Nobody uses it yet."
        Crd("versions: [{name: v1, served: true, storage: true}]",
            "versions: [{name: v1, served: true, storage: true}, {name: v1beta1, served: true, storage: false}]")
    VersionRemoved "version-removed" Breaking
        "A version that was served or stored is gone, or a whole schema is."
        "Its documents are refused, and objects stored in it can no longer be read."
        Crd("versions: [{name: v1, served: true, storage: true}, {name: v1beta1, served: true, storage: false}]",
            "versions: [{name: v1, served: true, storage: true}]")
    VersionUnserved "version-unserved" Breaking
        "A version is no longer served."
        "Its documents and clients are refused."
        Crd("versions: [{name: v1, served: true, storage: true}, {name: v1beta1, served: true, storage: false}]",
            "versions: [{name: v1, served: true, storage: true}, {name: v1beta1, served: false, storage: false}]")
    UnservedVersionRemoved "unserved-version-removed" Behaviour
        "A version that was neither served nor stored is gone."
        "A cluster that once stored it must migrate those objects first."
        Crd("versions: [{name: v1, served: true, storage: true}, {name: v1beta1, served: false, storage: false}]",
            "versions: [{name: v1, served: true, storage: true}]")
    VersionDeprecated "version-deprecated" Behaviour
        "A version is marked as deprecated."
        "Its clients get a warning."
        Crd("versions: [{name: v1, served: true, storage: true}]",
            "versions: [{name: v1, served: true, storage: true, deprecated: true}]")
    StorageVersionChanged "storage-version-changed" Behaviour
        "Objects are stored in another version."
        "Stored objects are converted when they are next written."
        Crd("versions: [{name: v1, served: true, storage: true}, {name: v1beta1, served: true, storage: false}]",
            "versions: [{name: v1, served: true, storage: false}, {name: v1beta1, served: true, storage: true}]")
    ConversionChanged "conversion-changed" Behaviour
        "The conversion strategy differs."
        "Objects are converted between versions in another way."
        Crd("conversion: {strategy: None}", "conversion: {strategy: Webhook}")
    SubresourceChanged "subresource-changed" Breaking
        "The status or scale subresource is added, removed or points elsewhere."
        "Endpoints come or go, and with a status subresource plain writes lose `status`."
        Crd("versions: [{name: v1, served: true, storage: true}]",
            "versions: [{name: v1, served: true, storage: true, subresources: {status: {}}}]")
    SelectableFieldRemoved "selectable-field-removed" Breaking
        "A field is no longer selectable."
        "Requests with that field selector are refused."
        Crd("versions: [{name: v1, served: true, storage: true, selectableFields: [{jsonPath: .spec.zone}]}]",
            "versions: [{name: v1, served: true, storage: true}]")
    PresentationChanged "presentation-changed" Behaviour
        "Printer columns, short names, categories, the singular or a deprecation differ, or a field becomes selectable."
        "kubectl shows or finds the objects differently."
        Crd("names: {kind: Widget, plural: widgets}", "names: {kind: Widget, plural: widgets, shortNames: [wd]}")
    FieldAdded "field-added" None
        "An optional field is new. Its own constraints are not reported."
        "No document has it yet."
        Spec("{type: object}", "{type: object, properties: {zone: {type: string}}}")
    RequiredInsideNewField "required-inside-new-field" None
        "An optional field is new, and has required fields inside."
        "Only documents that use the new field must give them."
        Spec("{type: object}",
             "{type: object, properties: {disk: {type: object, required: [zone], properties: {zone: {type: string}}}}}")
    PreservedFieldTyped "preserved-field-typed" Breaking
        "A key that could hold anything, as its parent kept unknown fields, now has a schema."
        "Documents that already use the key in another way are rejected or changed."
        Spec("{type: object, x-kubernetes-preserve-unknown-fields: true}",
             "{type: object, x-kubernetes-preserve-unknown-fields: true, properties: {zone: {type: string}}}")
    FieldRemoved "field-removed" Breaking
        "A field is gone. A rename is this and an addition."
        "Documents that set it lose the value, or are rejected where unknown fields are."
        Spec("{type: object, properties: {zone: {type: string}}}", "{type: object}")
    FieldRemovedPreserved "field-removed-preserved" Behaviour
        "A field is gone, but its parent keeps unknown fields and no default is lost."
        "Its value is kept, and no longer checked."
        Spec("{type: object, x-kubernetes-preserve-unknown-fields: true, properties: {zone: {type: string}}}",
             "{type: object, x-kubernetes-preserve-unknown-fields: true}")
    RequiredAdded "required-added" Breaking
        "A field without a default is now required."
        "Documents that leave it out are rejected."
        Spec("{type: object, properties: {zone: {type: string}}}",
             "{type: object, required: [zone], properties: {zone: {type: string}}}")
    RequiredAddedWithDefault "required-added-with-default" Behaviour
        "A field with a default is now required."
        "The server fills it in, but validators that apply no defaults reject documents without it."
        Spec("{type: object}", "{type: object, required: [zone], properties: {zone: {type: string, default: a}}}")
    RequiredRemoved "required-removed" Behaviour
        "A required field is now optional."
        "Readers may find it absent."
        Spec("{type: object, required: [zone], properties: {zone: {type: string}}}",
             "{type: object, properties: {zone: {type: string}}}")
    TypeChanged "type-changed" Breaking
        "A value has another type, or a struct becomes a map or back. Nothing more is reported at or below it."
        "Documents with the old type are rejected."
        Field("{type: string}", "{type: integer}")
    TypeWidened "type-widened" None
        "A value may have further types."
        "Every old value still fits."
        Field("{type: integer}", "{type: number}")
    FormatTightened "format-tightened" Breaking
        "A value has a new or another format."
        "Values outside the format are rejected, by the server or by generated types."
        Field("{type: string}", "{type: string, format: date-time}")
    FormatRelaxed "format-relaxed" None
        "A format is removed, or is now `int64` or `double`."
        "Every old value still fits."
        Field("{type: integer, format: int32}", "{type: integer, format: int64}")
    EnumAdded "enum-added" Breaking
        "A free value is restricted to a list."
        "Documents with any other value are rejected."
        Field("{type: string}", "{type: string, enum: [small, large]}")
    EnumRemoved "enum-removed" None
        "A value is no longer restricted to a list."
        "Every old value still fits."
        Field("{type: string, enum: [small, large]}", "{type: string}")
    EnumValueRemoved "enum-value-removed" Breaking
        "An enum loses a value."
        "Documents that use it are rejected."
        Field("{type: string, enum: [small, large]}", "{type: string, enum: [small]}")
    EnumValueAdded "enum-value-added" Behaviour
        "An enum gains a value."
        "Old readers may meet a value that they do not know."
        Field("{type: string, enum: [small]}", "{type: string, enum: [small, large]}")
    BoundTightened "bound-tightened" Breaking
        "A limit on a value, a length or a count is new or tighter, or `multipleOf` is."
        "Documents beyond the new limit are rejected."
        Field("{type: integer, maximum: 10}", "{type: integer, maximum: 5}")
    BoundRelaxed "bound-relaxed" None
        "A limit is looser or gone, or the new `multipleOf` divides the old."
        "Every old value still fits."
        Field("{type: integer, maximum: 5}", "{type: integer, maximum: 10}")
    PatternAdded "pattern-added" Breaking
        "A string must match a pattern."
        "Documents that do not match are rejected."
        Field("{type: string}", "{type: string, pattern: '^[a-z]+$'}")
    PatternChanged "pattern-changed" Breaking
        "A pattern has another text."
        "Documents that match only the old one are rejected."
        Field("{type: string, pattern: '^[a-z0-9]+$'}", "{type: string, pattern: '^[a-z]+$'}")
    PatternRemoved "pattern-removed" None
        "A pattern is gone."
        "Every old value still fits."
        Field("{type: string, pattern: '^[a-z]+$'}", "{type: string}")
    CelRuleAdded "cel-rule-added" Breaking
        "A value has a new CEL rule."
        "Documents that break it are rejected."
        Field("{type: integer}", "{type: integer, x-kubernetes-validations: [{rule: self > 0}]}")
    CelRuleChanged "cel-rule-changed" Breaking
        "A value has a new CEL rule and has lost another. Spacing and comments do not count."
        "Documents that pass only the old rule are rejected."
        Field("{type: integer, x-kubernetes-validations: [{rule: self > 0}]}",
              "{type: integer, x-kubernetes-validations: [{rule: self > 1}]}")
    CelRuleRemoved "cel-rule-removed" None
        "A value has only lost CEL rules."
        "Every old value still fits."
        Field("{type: integer, x-kubernetes-validations: [{rule: self > 0}]}", "{type: integer}")
    NullableRemoved "nullable-removed" Breaking
        "A value may no longer be null."
        "A null is now dropped, defaulted or rejected."
        Field("{type: string, nullable: true}", "{type: string}")
    NullableAdded "nullable-added" Behaviour
        "A value may be null."
        "A null is now kept, and readers may meet it."
        Field("{type: string}", "{type: string, nullable: true}")
    DefaultAdded "default-added" Breaking
        "An existing field gets a default."
        "Documents that leave it out now mean something else."
        Field("{type: integer}", "{type: integer, default: 1}")
    DefaultChanged "default-changed" Breaking
        "A field has another default."
        "Documents that leave it out now mean something else."
        Field("{type: integer, default: 1}", "{type: integer, default: 3}")
    DefaultRemoved "default-removed" Breaking
        "A field loses its default."
        "Documents that leave it out no longer get the value."
        Field("{type: integer, default: 1}", "{type: integer}")
    DefaultAddedToRequired "default-added-to-required" None
        "A field that was required gets a default."
        "Every old document gives it already."
        Spec("{type: object, required: [zone], properties: {zone: {type: string}}}",
             "{type: object, required: [zone], properties: {zone: {type: string, default: a}}}")
    PreserveUnknownRemoved "preserve-unknown-removed" Breaking
        "An object no longer keeps unknown fields."
        "Documents with further keys lose them, or are rejected where unknown fields are."
        Field("{type: object, x-kubernetes-preserve-unknown-fields: true}", "{type: object}")
    PreserveUnknownAdded "preserve-unknown-added" Behaviour
        "An object keeps unknown fields."
        "Misspelt keys are now stored."
        Field("{type: object}", "{type: object, x-kubernetes-preserve-unknown-fields: true}")
    EmbeddedResourceChanged "embedded-resource-changed" Breaking
        "An object becomes an embedded resource, or stops being one."
        "Its `apiVersion`, `kind` and `metadata` are checked and pruned differently."
        Field("{type: object, x-kubernetes-preserve-unknown-fields: true}",
              "{type: object, x-kubernetes-preserve-unknown-fields: true, x-kubernetes-embedded-resource: true}")
    ListTypeTightened "list-type-tightened" Breaking
        "A list becomes a set or a map, or loses a map key."
        "Lists with duplicates are rejected, and server-side apply merges differently."
        Field("{type: array, items: {type: string}}",
              "{type: array, items: {type: string}, x-kubernetes-list-type: set}")
    ListTypeRelaxed "list-type-relaxed" Behaviour
        "A list becomes atomic, goes from map to set, or only gains map keys."
        "Server-side apply merges differently."
        Field("{type: array, items: {type: string}, x-kubernetes-list-type: set}",
              "{type: array, items: {type: string}}")
    MapTypeChanged "map-type-changed" Behaviour
        "An object goes from granular to atomic, or back."
        "Server-side apply merges differently."
        Field("{type: object}", "{type: object, x-kubernetes-map-type: atomic}")
    CombinatorChanged "combinator-changed" Breaking
        "An `allOf` branch, an `anyOf`, a `oneOf` or a `not` is new or edited."
        "Documents that do not fit it are rejected."
        Field("{type: string}", "{type: string, not: {enum: [none]}}")
    CombinatorRemoved "combinator-removed" None
        "Combinators are only removed."
        "Every old value still fits."
        Field("{type: string, not: {enum: [none]}}", "{type: string}")
    DocsChanged "docs-changed" None
        "A description, title or example differs, or a kept rule's message, or what only warns."
        "The same documents are accepted."
        Field("{type: string, description: A size.}", "{type: string, description: The size.}")
    UnknownChange "unknown-change" Breaking
        "A keyword differs that keelgen does not know or does not enforce."
        "Its effect cannot be determined, so it counts as breaking."
        Field("{type: string}", "{type: string, x-future-rule: true}")
    RustApiChanged "rust-api-changed" None
        "The generated Rust differs though the schema there does not, as after a `rename` in keelgen.toml."
        "Documents are not affected."
        Settings("rename = {}", "rename = { Disk = 'Volume' }")
    ProtoDefinitionAdded "proto-definition-added" None
        "A message, enum, service or RPC is new."
        "Nobody uses it yet."
        Proto("message Disk {}", "message Disk {} message Zone {}")
    ProtoDefinitionRemoved "proto-definition-removed" None
        "A message, enum, service, RPC or extension is gone."
        "Other messages are read as before; code that names it, and callers of an RPC, are not served."
        Proto("message Disk {} message Zone {}", "message Disk {}")
    ProtoFieldAdded "proto-field-added" None
        "A field has a new number."
        "Old readers skip it."
        Proto("message Disk {}", "message Disk { string zone = 1; }")
    ProtoFieldRemoved "proto-field-removed" Breaking
        "No field has this number any more. It passes if the number is reserved, and for JSON the name too."
        "Its value is lost, and unless it is reserved a later field could misread it."
        Proto("message Disk { string zone = 1; }", "message Disk {}")
    ProtoFieldRenamed "proto-field-renamed" BreakingJson
        "A number belongs to a field of another name."
        "JSON with the old name is refused or misread."
        Proto("message Disk { string zone = 1 [json_name = 'z']; }",
              "message Disk { string area = 1 [json_name = 'z']; }")
    ProtoJsonNameChanged "proto-json-name-changed" BreakingJson
        "A field has another JSON name."
        "JSON with the old name is refused or misread."
        Proto("message Disk { string zone = 1 [json_name = 'z']; }", "message Disk { string zone = 1; }")
    ProtoEnumValueAdded "proto-enum-value-added" Behaviour
        "An enum has a new number."
        "Old readers may meet a value that they do not know."
        Proto("enum Tier { BASIC = 0; }", "enum Tier { BASIC = 0; FAST = 1; }")
    ProtoEnumValueRemoved "proto-enum-value-removed" Breaking
        "An enum has lost a number. It passes if the number is reserved, and for JSON the name too."
        "The value is no longer understood, and unless it is reserved a later one could take its place."
        Proto("enum Tier { BASIC = 0; FAST = 1; }", "enum Tier { BASIC = 0; }")
    ProtoEnumValueRenamed "proto-enum-value-renamed" BreakingJson
        "An enum's number has lost a name."
        "JSON with the old name is refused or misread."
        Proto("enum Tier { BASIC = 0; FAST = 1; }", "enum Tier { BASIC = 0; QUICK = 1; }")
    ProtoTypeChanged "proto-type-changed" Breaking
        "A field has a type with another encoding, or another message or enum."
        "Old messages are misread or refused."
        Proto("message Disk { int32 size = 1; }", "message Disk { sint32 size = 1; }")
    ProtoJsonTypeChanged "proto-json-type-changed" BreakingJson
        "A field has a type with the same binary form, but another in JSON."
        "One side misreads or refuses the JSON of the other."
        Proto("message Disk { int32 size = 1; }", "message Disk { bool size = 1; }")
    ProtoSourceTypeChanged "proto-source-type-changed" None
        "A field has a type with the same binary and JSON forms."
        "Values that fit both types are read as before."
        Proto("message Disk { int32 size = 1; }", "message Disk { uint32 size = 1; }")
    ProtoCardinalityChanged "proto-cardinality-changed" Breaking
        "A field becomes a list or a map, or stops being one. Between a list and a map, only JSON breaks."
        "Old messages lose values or are refused."
        Proto("message Disk { repeated string zone = 1; }", "message Disk { string zone = 1; }")
    ProtoPresenceChanged "proto-presence-changed" None
        "A field gains or loses `optional`."
        "Messages are read as before."
        Proto("message Disk { string zone = 1; }", "message Disk { optional string zone = 1; }")
    ProtoOneofChanged "proto-oneof-changed" Breaking
        "A field moves into, out of or between oneofs."
        "Of fields that were set together, only one may be kept."
        Proto("message Disk { string zone = 1; string rack = 2; }",
              "message Disk { oneof place { string zone = 1; string rack = 2; } }")
    ProtoRequiredChanged "proto-required-changed" Breaking
        "A required field is added or removed, or a field becomes or stops being required."
        "One side refuses messages that lack it."
        Proto("syntax = 'proto2'; message Disk { optional string zone = 1; }",
              "syntax = 'proto2'; message Disk { required string zone = 1; }")
    ProtoDefaultChanged "proto-default-changed" Breaking
        "A field has another default."
        "Messages that leave it out now mean something else."
        Proto("syntax = 'proto2'; message Disk { optional int32 size = 1 [default = 1]; }",
              "syntax = 'proto2'; message Disk { optional int32 size = 1 [default = 3]; }")
    ProtoReservationRemoved "proto-reservation-removed" Breaking
        "A number or name is no longer reserved."
        "A later field or value could take it, and misread old messages."
        Proto("message Disk { reserved 1; }", "message Disk {}")
    ProtoPackageChanged "proto-package-changed" Breaking
        "A file has another package."
        "RPC paths and the type names in `Any` no longer match."
        Proto("package one; message Disk {}", "package two; message Disk {}")
    ProtoSyntaxChanged "proto-syntax-changed" BreakingJson
        "A definition goes from proto3 to proto2."
        "proto2 does not promise that it has a JSON form."
        Proto("message Disk {}", "syntax = 'proto2'; message Disk {}")
    ProtoRpcSignatureChanged "proto-rpc-signature-changed" Breaking
        "An RPC has another request, response, streaming mode or idempotency level."
        "Old clients and new servers misunderstand each other."
        Proto("message Disk {} service Disks { rpc Get(Disk) returns (Disk); }",
              "message Disk {} service Disks { rpc Get(Disk) returns (stream Disk); }")
}
