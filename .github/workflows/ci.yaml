name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      image: rust:1.95-bookworm
      # The tests run the reference tools in separate Linux namespaces, which needs privileges.
      options: --privileged
    steps:
      - uses: actions/checkout@v4
        with:
          path: keelgen
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: keelgen/.ci/run repository
      # The corpus is not in this repository. CORPUS_REPOSITORY names a repository that has corpus/ at its root.
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.CORPUS_REPOSITORY }}
          path: shared
      - run: keelgen/.ci/run corpus
