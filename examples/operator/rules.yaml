# The CRD does not have these rules and defaults, so only the admission webhook applies them.
version: 1
rules:
  - for: [Site.spec]
    fields:
      language: { default: en, pattern: "^[a-z]{2}$" }
      host:
        x-kubernetes-validations:
          - { rule: self.endsWith('.example.com'), message: must be a name in example.com }
          - { rule: self == oldSelf, message: can't be changed }
  - for: [Site.status]
    fields:
      conditions[].reason: { pattern: "^[A-Z][A-Za-z]*$" }
