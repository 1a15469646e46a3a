- id: keelgen-diff
  name: keelgen diff
  description: Refuses a commit that breaks a CRD, a JSON Schema or a protobuf contract.
  entry: keelgen diff
  args: [--base, HEAD]
  language: system
  # pre-commit matches `files` only against what a commit adds or changes, and deleting a schema is a break too.
  always_run: true
  pass_filenames: false
