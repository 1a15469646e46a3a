- id: keelgen-diff
  name: keelgen diff
  description: Refuses a commit that breaks a CRD, a JSON Schema or a protobuf contract.
  entry: keelgen diff
  args: [--base, HEAD]
  language: system
  files: \.(ya?ml|json|proto|toml)$
  pass_filenames: false
