# Changes whose class does not decide the verdict, for drift/proofs.rs. `old` is the schema of `spec`. Each entry of
# `harmless` and `breaking` replaces keys of it, or removes them with null, and `rule` is short for one CEL rule.
# Every harmless change must have a proof, and every breaking one a witness. An `unproved` change breaks too, but its
# witness is hard to find.
- old: {type: string, pattern: '^[a-z]{2,8}$'}
  harmless:
    - {pattern: '^[a-z0-9]+$'}
    - {pattern: '[a-z][a-z]'}
    - {pattern: '(?i)^\pL*$'}
    - {minLength: 2, maxLength: 8}
    - {rule: "self.matches('^\\\\w+$')"}
    - {rule: "self != 'A'"}
    - {format: password}
    - {format: go-identifier}
  breaking:
    - {pattern: '^[a-y]+$'}
    - {pattern: '^([a-z]{2,7}|[a-z]{7}[^q])$'}
    - {minLength: 3}
    - {maxLength: 7}
    - {rule: "self != 'ab'"}
    - {format: uuid}
- old: {type: string, pattern: '^[a-z]+$', maxLength: 63}
  harmless: [{pattern: '^[a-z]{1,63}$'}]
  breaking: [{pattern: '^[a-z]{1,62}$'}]
- old: {type: string, pattern: '^a.$'}
  harmless: [{pattern: '^a[^\n]$'}, {maxLength: 2}]
  breaking: [{pattern: '^a[[:ascii:]]$'}]
- old: {type: string, pattern: '^(on|off)$'}
  harmless: [{pattern: null, enum: ['on', 'off', auto]}]
  breaking: [{pattern: null, enum: ['on']}]
- old: {type: string, enum: [Internal, SelfSigned]}
  harmless:
    - {enum: null, pattern: '^[A-Za-z]+$', minLength: 1, maxLength: 63}
    - {enum: null, rule: "self.size() > 3 && !self.contains(' ')"}
    - {enum: null, not: {enum: [None]}}
  breaking:
    - {enum: null, pattern: '^[A-Z][a-z]+$'}
    - {enum: null, maxLength: 9}
    - {enum: null, rule: "self.startsWith('I')"}
- old: {type: integer, minimum: 1, maximum: 65535}
  harmless: [{format: int32}, {format: uint16}, {rule: self > 0}, {maxLength: 1}]
  breaking: [{rule: self > 1}, {rule: self != 65535}]
- old: {type: integer, rule: self > 5}
  harmless: [{rule: self >= 6}, {rule: 0 < self}, {rule: self > 5 || self == 0}, {rule: null, minimum: 6}]
  breaking: [{rule: self > 6}, {rule: self > 5 && self < 100}, {rule: null, minimum: 7}]
- old: {type: number, rule: self > 5.0}
  harmless: [{rule: self >= 5.0}]
  breaking: [{rule: self >= 6.0}]
- old: {type: string, maxLength: 9, rule: self == oldSelf}
  harmless: [{rule: "self == oldSelf || oldSelf == ''"}, {rule: self >= oldSelf}]
  breaking: [{rule: self != oldSelf}, {rule: "self == 'a'"}]
- old:
    type: object
    properties: &pair {a: {type: integer}, b: {type: integer}, mode: {type: string, enum: [Plain, Secure]}}
    rule: self.a < self.b && has(self.mode)
  harmless:
    - {rule: self.a <= self.b}
    - {rule: has(self.mode)}
    - {rule: self.b > self.a}
    - {required: [mode]}
  breaking:
    - {rule: self.a + 1 < self.b}
    - {rule: "self.mode == 'Plain'"}
- old: {type: object, properties: *pair}
  harmless:
    - {properties: &more {<<: *pair, ca: {type: string}}, rule: "!has(self.ca) || self.mode == 'Secure'"}
    - {properties: *more, rule: "self.?ca.orValue('') == '' || self.a > 0"}
    - {properties: {<<: *pair, tls: {type: boolean, default: false}}, rule: "!self.tls || has(self.a)"}
    - {properties: &third {<<: *pair, mode: {type: string, enum: [Plain, Secure, Mutual]}},
       rule: "has(self.mode) && self.mode == 'Mutual' ? has(self.a) : true"}
    - {maxProperties: 3}
  breaking:
    - {properties: *more, rule: "has(self.ca) || !has(self.mode) || self.mode != 'Secure'"}
    - {properties: {<<: *pair, tls: {type: boolean, default: true}}, rule: "!self.tls || has(self.a)"}
    # Reading a field that is absent fails.
    - {properties: *third, rule: "self.mode != 'Mutual'"}
    - {properties: *more, rule: "self.ca != 'a'"}
    - {maxProperties: 2}
- old: {type: object, properties: {mode: {type: string, enum: [A], nullable: true}}, required: [mode]}
  breaking: [{rule: "self.mode == 'B'"}]
- old: {type: object, properties: {name: {type: string, nullable: true}}, required: [name]}
  breaking: [{rule: has(self.name)}]
- old:
    type: array
    maxItems: 16
    items: {type: object, required: [type], properties: {type: {type: string, enum: [Build, Test]}, size: {type: integer}}}
    rule: self.all(x, !has(x.size) || x.size > 5)
  harmless:
    - items: &stages {type: object, required: [type], properties: {type: {type: string, enum: [Build, Test, Deploy]}, size: {type: integer}}}
      rule: "self.filter(stage, stage.type == 'Deploy').size() <= 1"
    - {items: *stages, rule: "!(self.exists(s, s.type == 'Deploy') && self.exists(s, s.type == 'Test'))"}
    - {items: *stages, rule: "self.all(a, a.type != 'Deploy' || self.exists_one(b, b.type == a.type))"}
    - {rule: "self.all(item, !has(item.size) || item.size > 0)"}
    - {rule: "!self.exists(item, has(item.size) && item.size == 0)"}
    - {rule: self.size() <= 16}
  breaking:
    - {items: *stages, rule: "self.filter(stage, stage.type == 'Test').size() <= 1"}
    - {items: *stages, rule: "self.exists(s, s.type != 'Deploy')"}
    - {rule: "self.all(x, !has(x.size) || x.size > 6)"}
    - {rule: "self.all(x, x.size > 5)"}
- old:
    type: object
    properties: &places {git: {type: string}, http: {type: string}, tag: {type: string}}
    oneOf: [{required: [git]}, {required: [http]}]
  harmless:
    - {properties: {<<: *places, oci: {type: string}}, oneOf: [{required: [git]}, {required: [http]}, {required: [oci]}]}
    - {oneOf: null, anyOf: [{required: [git]}, {required: [http]}, {required: [tag]}]}
    - {oneOf: null, rule: has(self.git) != has(self.http)}
    - {not: {required: [git, http]}}
  breaking:
    - {oneOf: [{required: [git]}, {required: [http]}, {required: [tag]}]}
    - {properties: {<<: *places, oci: {type: string, default: a}}, oneOf: [{required: [git]}, {required: [http]}, {required: [oci]}]}
    - {oneOf: null, anyOf: [{required: [git]}, {required: [tag]}]}
- old:
    type: object
    required: [kind]
    properties: {kind: {type: string}}
    oneOf: [&cat {properties: {kind: {enum: [cat]}}}, &dog {properties: {kind: {enum: [dog]}}}]
  harmless: [{oneOf: [*cat, *dog, {properties: {kind: {enum: [fox]}}}]}]
  breaking: [{oneOf: [*cat, *dog, {properties: {kind: {minLength: 3}}}]}]

# Checks that did not change.
- old: {type: object, properties: {a: {type: string}}, oneOf: [{required: [a]}, {required: [b]}]}
  harmless: [{properties: {a: {type: string}, c: {type: string, default: x}}, minProperties: 0, not: {required: [d]}}]
  breaking: [{properties: {a: {type: string}, b: {type: string, default: x}}}]
- old: {type: object, properties: {tls: {type: object}}, not: {required: [tls], properties: {tls: {required: [mode]}}}}
  breaking: [{properties: {tls: {type: object, properties: {mode: {type: string, default: x}}}}}]
- old: {type: object, properties: {a: {type: string}}, enum: [{a: x}]}
  breaking: [{properties: {a: {type: string}, b: {type: string, default: x}}}]
- old: {type: object}
  breaking:
    - properties:
        tls: {type: object, default: {}, maxProperties: 1, properties: {a: {type: string, default: x}, b: {type: string, default: x}}}
- old:
    type: object
    required: [first, longest]
    properties: {first: &span {type: string, maxLength: 40, format: duration}, longest: *span}
    rule: self.first <= self.longest
  breaking: [{properties: {first: &text {type: string, maxLength: 40}, longest: *text}}]
- old:
    type: object
    properties: {zones: {type: array, maxItems: 8, x-kubernetes-list-type: set, items: *text}}
    rule: self == oldSelf
  breaking: [{properties: {zones: {type: array, maxItems: 8, items: *text}}}]
- old:
    type: array
    maxItems: 4
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [a]
    items:
      type: object
      required: [a, b]
      properties: {a: {type: integer}, b: {type: integer}, c: {type: integer}}
      x-kubernetes-validations: [{rule: 'oldSelf.hasValue() || !has(self.c)', optionalOldSelf: true}]
  unproved: [{x-kubernetes-list-map-keys: [a, b]}]
- old:
    type: object
    required: [a, b]
    properties: {a: &box {type: object, properties: {x: {type: integer}}}, b: *box}
    rule: dyn(self.a) == dyn(self.b)
  unproved: [{properties: {a: {type: object, properties: {x: {type: integer}, z: {type: integer, default: 1}}}, b: *box}}]

# What a rule refuses on a create can still arrive in an update.
- old:
    type: string
    enum: [A, B]
    x-kubernetes-validations: [{rule: "oldSelf.hasValue() || self != 'B'", optionalOldSelf: true}]
  unproved: [{enum: [A]}]

# Which steps of a path are optional matters.
- old:
    type: array
    maxItems: 4
    items: {type: object, properties: {a: {type: object, properties: {b: *text}}}}
    rule: "self.all(x, x.?a.?b.orValue('') != 'bad')"
  breaking: [{rule: "self.all(x, x.a.?b.orValue('') != 'bad')"}]

# Common ways to write a rule.
- old: {type: object, properties: *places, rule: "[has(self.git), has(self.http)].filter(x, x).size() == 1"}
  harmless:
    - {properties: &oci {<<: *places, oci: *text}, rule: "[has(self.git), has(self.http), has(self.oci)].filter(x, x).size() == 1"}
    - {properties: *oci, rule: "[has(self.git), has(self.http), has(self.oci)].exists_one(x, x)"}
    - {properties: *oci, rule: "self.?oci.optMap(x, x.size() > 1).orValue(true)"}
  breaking: [{rule: "[has(self.git), has(self.http), has(self.tag)].exists_one(x, x)"}]
- old:
    type: array
    maxItems: 4
    items: {type: object, required: [name], properties: {name: *text}}
    rule: self.all(a, self.exists_one(b, a.name == b.name))
  harmless:
    - items: {type: object, required: [name], properties: {name: *text, port: {type: integer}}}
      rule: "self.all(a, self.exists_one(b, a.name == b.name && (has(a.port) && has(b.port) ? a.port == b.port : !has(a.port) && !has(b.port))))"
  breaking:
    - items: {type: object, required: [name], properties: {name: *text, port: {type: integer}}}
      rule: self.all(a, self.exists_one(b, a.name == b.name && has(a.port)))
- old: {type: string, maxLength: 40, rule: "self.startsWith('https://')"}
  harmless: [{rule: "self.startsWith('http')"}, {rule: "self.contains('://')"}]
  breaking: [{rule: "self.endsWith('/')"}]
- old: {type: string, maxLength: 40, rule: "self != ''"}
  harmless: [{rule: null, minLength: 1}]
  breaking: [{rule: null, minLength: 2}]
- old: {type: string, maxLength: 40, rule: "duration(self) <= duration('2160h')"}
  harmless: [{rule: "duration(self) <= duration('8760h')"}]
  unproved: [{rule: "duration(self) <= duration('2159h')"}]
- old: {type: object, x-kubernetes-embedded-resource: true, properties: {metadata: {type: object}}}
  unproved: [{properties: {metadata: {type: object, maxProperties: 1}}}]
