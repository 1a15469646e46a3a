//! The table of classes. A test checks that each example produces its own class, and no other but its cause.

use super::{About, Example, Harm};

macro_rules! classes {
    ($($variant:ident $name:literal $harm:ident $meaning:literal $consequence:literal $form:ident $example:tt)*) => {
        /// A kind of change.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
        #[display("{}", self.name())]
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
        "The kind changed from namespaced to cluster-scoped, or the reverse."
        "Every client calls URLs that no longer exist."
        Crd("scope: Namespaced", "scope: Cluster")
    KindChanged "kind-changed" Breaking
        "`kind` or `listKind` was renamed."
        "Documents and clients that use the old name are rejected."
        Crd("names: {kind: Widget, plural: widgets}", "names: {kind: Gadget, singular: widget, plural: widgets}")
    VersionAdded "version-added" None
        "A version or a whole schema was added, or a version is served again."
        "Nobody uses it yet."
        Crd("versions: [{name: v1, served: true, storage: true}]",
            "versions: [{name: v1, served: true, storage: true}, {name: v1beta1, served: true, storage: false}]")
    VersionRemoved "version-removed" Breaking
        "A served or stored version was removed, or a whole schema was removed."
        "Its documents are rejected, and objects stored in it can no longer be read."
        Crd("versions: [{name: v1, served: true, storage: true}, {name: v1beta1, served: true, storage: false}]",
            "versions: [{name: v1, served: true, storage: true}]")
    VersionUnserved "version-unserved" Breaking
        "A version is no longer served."
        "Documents and requests that use this version are rejected."
        Crd("versions: [{name: v1, served: true, storage: true}, {name: v1beta1, served: true, storage: false}]",
            "versions: [{name: v1, served: true, storage: true}, {name: v1beta1, served: false, storage: false}]")
    UnservedVersionRemoved "unserved-version-removed" Behaviour
        "A version that was neither served nor used for storage was removed."
        "A cluster that still has objects stored in this version must migrate them first."
        Crd("versions: [{name: v1, served: true, storage: true}, {name: v1beta1, served: false, storage: false}]",
            "versions: [{name: v1, served: true, storage: true}]")
    VersionDeprecated "version-deprecated" Behaviour
        "A version is marked as deprecated."
        "Its clients get a warning."
        Crd("versions: [{name: v1, served: true, storage: true}]",
            "versions: [{name: v1, served: true, storage: true, deprecated: true}]")
    StorageVersionChanged "storage-version-changed" Behaviour
        "The storage version changed."
        "Stored objects are converted when they are next written."
        Crd("versions: [{name: v1, served: true, storage: true}, {name: v1beta1, served: true, storage: false}]",
            "versions: [{name: v1, served: true, storage: false}, {name: v1beta1, served: true, storage: true}]")
    ConversionChanged "conversion-changed" Behaviour
        "The conversion strategy changed."
        "Objects are converted between versions differently."
        Crd("conversion: {strategy: None}",
            "conversion: {strategy: Webhook, webhook: \
             {conversionReviewVersions: [v1], clientConfig: {service: {namespace: system, name: converter}}}}")
    VersionsDisagree "versions-disagree" Breaking
        "A served version now differs from the storage version, and no webhook converts between them."
        "Without a conversion webhook, objects lose values or don't fit the version that reads them."
        Crd("versions: [{name: v1, storage: true, schema: {openAPIV3Schema: {type: object}}}]",
            "versions: [{name: v1, storage: true, schema: {openAPIV3Schema: {type: object}}}, \
             {name: v2, schema: {openAPIV3Schema: {type: object, properties: {zone: {type: string}}}}}]")
    CrdNotInstallable "crd-not-installable" Breaking
        "The new CRD has a fault that the old one did not have, and for which the API server refuses it."
        "The API server refuses to install the new CRD."
        Spec("{type: object}", "{type: object, properties: {zones: {type: array}}}")
    SubresourceChanged "subresource-changed" Breaking
        "The status or scale subresource was added or removed, or its paths changed."
        "Endpoints are added or removed, and with a status subresource, ordinary writes ignore `status`."
        Crd("versions: [{name: v1, served: true, storage: true}]",
            "versions: [{name: v1, served: true, storage: true, subresources: {status: {}}}]")
    SelectableFieldRemoved "selectable-field-removed" Breaking
        "A field is no longer selectable."
        "Requests with that field selector are rejected."
        Crd("versions: [{name: v1, served: true, storage: true, selectableFields: [{jsonPath: .spec.zone}]}]",
            "versions: [{name: v1, served: true, storage: true}]")
    PresentationChanged "presentation-changed" Behaviour
        "Printer columns, short or singular names, categories or a deprecation changed, or a field became selectable."
        "kubectl shows or finds the objects differently."
        Crd("names: {kind: Widget, plural: widgets}", "names: {kind: Widget, plural: widgets, shortNames: [wd]}")
    FieldAdded "field-added" None
        "An optional field was added. Its own constraints are not reported."
        "No existing document sets it."
        Spec("{type: object}", "{type: object, properties: {zone: {type: string}}}")
    RequiredInsideNewField "required-inside-new-field" None
        "An optional field was added, and it contains required fields."
        "Only documents that use the new field must set them."
        Spec("{type: object}",
             "{type: object, properties: {disk: {type: object, required: [zone], properties: {zone: {type: string}}}}}")
    PreservedFieldTyped "preserved-field-typed" Breaking
        "A key now has a schema. It used to accept any value, because its parent preserves unknown fields."
        "Documents that already use the key in another way are rejected or changed."
        Spec("{type: object, x-kubernetes-preserve-unknown-fields: true}",
             "{type: object, x-kubernetes-preserve-unknown-fields: true, properties: {zone: {type: string}}}")
    FieldRemoved "field-removed" Breaking
        "A field was removed. A rename is reported as a removal and an addition."
        "Documents that set it lose the value, or are rejected under strict field validation."
        Spec("{type: object, properties: {zone: {type: string}}}", "{type: object}")
    FieldRemovedPreserved "field-removed-preserved" Behaviour
        "A field was removed, but its parent preserves unknown fields and no default is lost."
        "Its value is kept, but no longer validated."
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
        "Clients can no longer assume that it is set."
        Spec("{type: object, required: [zone], properties: {zone: {type: string}}}",
             "{type: object, properties: {zone: {type: string}}}")
    TypeChanged "type-changed" Breaking
        "A value's type changed, or a struct became a map or the reverse. Other changes in it are not reported."
        "Documents with the old type are rejected."
        Field("{type: string}", "{type: integer}")
    TypeWidened "type-widened" None
        "A value accepts more types than before."
        "Every existing value is still valid."
        Field("{type: integer}", "{type: number}")
    FormatTightened "format-tightened" Breaking
        "A format was added or changed."
        "Values that don't match the format are rejected, by the API server or by generated types."
        Field("{type: string}", "{type: string, format: date-time}")
    FormatRelaxed "format-relaxed" None
        "A format was removed, or widened to `int64` or `double`."
        "Every existing value is still valid."
        Field("{type: integer, format: int32}", "{type: integer, format: int64}")
    EnumAdded "enum-added" Breaking
        "A value is now restricted to an enum."
        "Documents with any other value are rejected."
        Field("{type: string}", "{type: string, enum: [small, large]}")
    EnumRemoved "enum-removed" None
        "A value is no longer restricted to an enum."
        "Every existing value is still valid."
        Field("{type: string, enum: [small, large]}", "{type: string}")
    EnumValueRemoved "enum-value-removed" Breaking
        "A value was removed from an enum."
        "Documents that use it are rejected."
        Field("{type: string, enum: [small, large]}", "{type: string, enum: [small]}")
    EnumValueAdded "enum-value-added" Behaviour
        "A value was added to an enum."
        "Older clients may receive a value that they do not recognize."
        Field("{type: string, enum: [small]}", "{type: string, enum: [small, large]}")
    BoundTightened "bound-tightened" Breaking
        "A limit on a value, length or count, or a `multipleOf`, was added or tightened."
        "Documents outside the new limit are rejected."
        Field("{type: integer, maximum: 10}", "{type: integer, maximum: 5}")
    BoundRelaxed "bound-relaxed" None
        "A limit was relaxed or removed, or the new `multipleOf` divides the old one."
        "Every existing value is still valid."
        Field("{type: integer, maximum: 5}", "{type: integer, maximum: 10}")
    PatternAdded "pattern-added" Breaking
        "A string must now match a pattern."
        "Documents that do not match are rejected."
        Field("{type: string}", "{type: string, pattern: '^[a-z]+$'}")
    PatternChanged "pattern-changed" Breaking
        "A pattern changed."
        "Documents that match only the old pattern are rejected."
        Field("{type: string, pattern: '^[a-z0-9]+$'}", "{type: string, pattern: '^[a-z]+$'}")
    PatternRemoved "pattern-removed" None
        "A pattern was removed."
        "Every existing value is still valid."
        Field("{type: string, pattern: '^[a-z]+$'}", "{type: string}")
    CelRuleAdded "cel-rule-added" Breaking
        "A CEL rule was added."
        "Documents that violate it are rejected."
        Field("{type: integer}", "{type: integer, x-kubernetes-validations: [{rule: self > 0}]}")
    CelRuleChanged "cel-rule-changed" Breaking
        "A CEL rule was replaced by a different one. Whitespace and comments are ignored."
        "Documents that pass only the old rule are rejected."
        Field("{type: integer, x-kubernetes-validations: [{rule: self > 0}]}",
              "{type: integer, x-kubernetes-validations: [{rule: self > 1}]}")
    CelRuleRemoved "cel-rule-removed" None
        "CEL rules were removed, and none were added."
        "Every existing value is still valid."
        Field("{type: integer, x-kubernetes-validations: [{rule: self > 0}]}", "{type: integer}")
    CelRuleMeaningChanged "cel-rule-meaning-changed" Breaking
        "An unchanged CEL rule reads a value whose format, list type or type was relaxed, so that CEL sees it differently."
        "The rule may now reject documents that it accepted."
        Field("{type: array, maxItems: 8, items: {type: integer}, x-kubernetes-list-type: set, \
               x-kubernetes-validations: [{rule: self == oldSelf}]}",
              "{type: array, maxItems: 8, items: {type: integer}, x-kubernetes-validations: [{rule: self == oldSelf}]}")
    NullableRemoved "nullable-removed" Breaking
        "A value may no longer be null."
        "A null is now dropped, defaulted or rejected."
        Field("{type: string, nullable: true}", "{type: string}")
    NullableAdded "nullable-added" Behaviour
        "A value may now be null."
        "A null is now stored, and clients may receive it."
        Field("{type: string}", "{type: string, nullable: true}")
    DefaultAdded "default-added" Breaking
        "A default was added to an existing field."
        "Documents that leave it out now have a different meaning."
        Field("{type: integer}", "{type: integer, default: 1}")
    DefaultChanged "default-changed" Breaking
        "A field's default changed."
        "Documents that leave it out now have a different meaning."
        Field("{type: integer, default: 1}", "{type: integer, default: 3}")
    DefaultRemoved "default-removed" Breaking
        "A field's default was removed."
        "Documents that leave it out no longer get the value."
        Field("{type: integer, default: 1}", "{type: integer}")
    DefaultAddedToRequired "default-added-to-required" None
        "A default was added to a field that was required."
        "Every existing document already sets it."
        Spec("{type: object, required: [zone], properties: {zone: {type: string}}}",
             "{type: object, required: [zone], properties: {zone: {type: string, default: a}}}")
    NewDefaultRefused "new-default-refused" Breaking
        "The default of a new field may fail the field's own checks, or an unchanged `enum` or combinator above it."
        "The server fills it in before it validates, so documents without the field are rejected."
        Spec("{type: object, not: {required: [zone]}}",
             "{type: object, not: {required: [zone]}, properties: {zone: {type: string, default: a}}}")
    PreserveUnknownRemoved "preserve-unknown-removed" Breaking
        "An object no longer preserves unknown fields."
        "Documents with unknown fields lose them, or are rejected under strict field validation."
        Field("{type: object, x-kubernetes-preserve-unknown-fields: true}", "{type: object}")
    PreserveUnknownAdded "preserve-unknown-added" Behaviour
        "An object now preserves unknown fields."
        "Misspelled keys are now stored."
        Field("{type: object}", "{type: object, x-kubernetes-preserve-unknown-fields: true}")
    EmbeddedResourceChanged "embedded-resource-changed" Breaking
        "An object became an embedded resource, or is no longer one."
        "Its `apiVersion`, `kind` and `metadata` are checked and pruned differently."
        Field("{type: object, x-kubernetes-preserve-unknown-fields: true}",
              "{type: object, x-kubernetes-preserve-unknown-fields: true, x-kubernetes-embedded-resource: true}")
    ListTypeTightened "list-type-tightened" Breaking
        "A list became a set or a map, or one of its map keys was removed."
        "Lists with duplicates are rejected, and server-side apply merges differently."
        Field("{type: array, items: {type: string}}",
              "{type: array, items: {type: string}, x-kubernetes-list-type: set}")
    ListTypeRelaxed "list-type-relaxed" Behaviour
        "A list became atomic, changed from a map to a set, or only gained map keys."
        "Server-side apply merges differently."
        Field("{type: array, items: {type: string}, x-kubernetes-list-type: set}",
              "{type: array, items: {type: string}}")
    MapTypeChanged "map-type-changed" Behaviour
        "An object changed from granular to atomic, or the reverse."
        "Server-side apply merges differently."
        Field("{type: object}", "{type: object, x-kubernetes-map-type: atomic}")
    CombinatorChanged "combinator-changed" Breaking
        "An `allOf` branch, an `anyOf`, a `oneOf` or a `not` was added or changed."
        "Documents that do not satisfy it are rejected."
        Field("{type: string}", "{type: string, not: {enum: [none]}}")
    CombinatorRemoved "combinator-removed" None
        "Combinators were removed, and none were added."
        "Every existing value is still valid."
        Field("{type: string, not: {enum: [none]}}", "{type: string}")
    DocsChanged "docs-changed" None
        "A description, title, example or rule message changed, or a check that only warns changed."
        "The same documents are accepted."
        Field("{type: string, description: A size.}", "{type: string, description: The size.}")
    UnknownChange "unknown-change" Breaking
        "A keyword that keelgen does not know or does not enforce changed."
        "Its effect cannot be determined, so it counts as breaking."
        Field("{type: string}", "{type: string, x-future-rule: true}")
    RustApiChanged "rust-api-changed" None
        "The generated Rust changed although the schema did not, for example after a `rename` in keelgen.toml."
        "Documents are not affected."
        Settings("rename = {}", "rename = { Disk = 'Volume' }")
    ProtoDefinitionAdded "proto-definition-added" None
        "A message, enum, service or RPC was added."
        "Nobody uses it yet."
        Proto("message Disk {}", "message Disk {} message Zone {}")
    ProtoDefinitionRemoved "proto-definition-removed" None
        "A message, enum, service, RPC or extension was removed."
        "Other messages are unaffected, but code that refers to it and callers of a removed RPC stop working."
        Proto("message Disk {} message Zone {}", "message Disk {}")
    ProtoFieldAdded "proto-field-added" None
        "A field was added with a new number."
        "Old readers skip it."
        Proto("message Disk {}", "message Disk { string zone = 1; }")
    ProtoFieldRemoved "proto-field-removed" Breaking
        "A field number was removed. This is not breaking if the number is reserved and, for JSON, the name is too."
        "Its value is lost. Unless the number is reserved, a future field could reuse it and misread old messages."
        Proto("message Disk { string zone = 1; }", "message Disk {}")
    ProtoFieldRenamed "proto-field-renamed" BreakingJson
        "A field number now has a different name."
        "JSON with the old name is rejected or misread."
        Proto("message Disk { string zone = 1 [json_name = 'z']; }",
              "message Disk { string area = 1 [json_name = 'z']; }")
    ProtoJsonNameChanged "proto-json-name-changed" BreakingJson
        "A field's JSON name changed."
        "JSON with the old name is rejected or misread."
        Proto("message Disk { string zone = 1 [json_name = 'z']; }", "message Disk { string zone = 1; }")
    ProtoEnumValueAdded "proto-enum-value-added" Behaviour
        "A value was added to an enum with a new number."
        "Older clients may receive a value that they do not recognize."
        Proto("enum Tier { BASIC = 0; }", "enum Tier { BASIC = 0; FAST = 1; }")
    ProtoEnumValueRemoved "proto-enum-value-removed" Breaking
        "An enum number was removed. This is not breaking if the number is reserved and, for JSON, the name is too."
        "The value is no longer recognized. Unless the number is reserved, a future value could reuse it."
        Proto("enum Tier { BASIC = 0; FAST = 1; }", "enum Tier { BASIC = 0; }")
    ProtoEnumValueRenamed "proto-enum-value-renamed" BreakingJson
        "An enum value was renamed, or one of its aliases was removed."
        "JSON with the old name is rejected or misread."
        Proto("enum Tier { BASIC = 0; FAST = 1; }", "enum Tier { BASIC = 0; QUICK = 1; }")
    ProtoTypeChanged "proto-type-changed" Breaking
        "A field's type changed to one with a different encoding, or to a different message or enum."
        "Old messages are misread or rejected."
        Proto("message Disk { int32 size = 1; }", "message Disk { sint32 size = 1; }")
    ProtoJsonTypeChanged "proto-json-type-changed" BreakingJson
        "A field's type changed to one with the same binary encoding but a different JSON encoding."
        "One side misreads or rejects the JSON that the other side writes."
        Proto("message Disk { int32 size = 1; }", "message Disk { bool size = 1; }")
    ProtoSourceTypeChanged "proto-source-type-changed" None
        "A field's type changed to one with the same binary and JSON encodings."
        "Values that fit both types are read as before."
        Proto("message Disk { int32 size = 1; }", "message Disk { uint32 size = 1; }")
    ProtoCardinalityChanged "proto-cardinality-changed" Breaking
        "A field became a list or a map, or is no longer one. A change between list and map only breaks JSON."
        "Old messages lose values or are rejected."
        Proto("message Disk { repeated string zone = 1; }", "message Disk { string zone = 1; }")
    ProtoPresenceChanged "proto-presence-changed" None
        "`optional` was added to or removed from a field."
        "Messages are read as before."
        Proto("message Disk { string zone = 1; }", "message Disk { optional string zone = 1; }")
    ProtoOneofChanged "proto-oneof-changed" Breaking
        "A field moved into, out of or between oneofs."
        "If a message sets several of these fields, all but one may be lost."
        Proto("message Disk { string zone = 1; string rack = 2; }",
              "message Disk { oneof place { string zone = 1; string rack = 2; } }")
    ProtoRequiredChanged "proto-required-changed" Breaking
        "A required field was added or removed, or a field became required or optional."
        "One side rejects messages that leave the field out."
        Proto("syntax = 'proto2'; message Disk { optional string zone = 1; }",
              "syntax = 'proto2'; message Disk { required string zone = 1; }")
    ProtoDefaultChanged "proto-default-changed" Breaking
        "A field's default changed."
        "Messages that leave it out now have a different meaning."
        Proto("syntax = 'proto2'; message Disk { optional int32 size = 1 [default = 1]; }",
              "syntax = 'proto2'; message Disk { optional int32 size = 1 [default = 3]; }")
    ProtoReservationRemoved "proto-reservation-removed" Breaking
        "A number or name is no longer reserved."
        "A future field or value could reuse it and misread old messages."
        Proto("message Disk { reserved 1; }", "message Disk {}")
    ProtoPackageChanged "proto-package-changed" Breaking
        "A file's package changed."
        "RPC paths and the type names in `Any` no longer match."
        Proto("package one; message Disk {}", "package two; message Disk {}")
    ProtoSyntaxChanged "proto-syntax-changed" BreakingJson
        "A definition changed from proto3 to proto2."
        "proto2 does not guarantee that a definition has a JSON encoding."
        Proto("message Disk {}", "syntax = 'proto2'; message Disk {}")
    ProtoRpcSignatureChanged "proto-rpc-signature-changed" Breaking
        "An RPC's request type, response type, streaming mode or idempotency level changed."
        "Old clients and new servers misunderstand each other."
        Proto("message Disk {} service Disks { rpc Get(Disk) returns (Disk); }",
              "message Disk {} service Disks { rpc Get(Disk) returns (stream Disk); }")
}
