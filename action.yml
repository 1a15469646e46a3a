name: keelgen
description: Checks that generated code is up to date and that no schema has a breaking change, and writes a summary.

inputs:
  base:
    description: The revision to compare with. By default, a pull request's base branch or the commit before a push.
    default: ""
  fail-on:
    description: The level of finding that fails the job, as `keelgen diff --fail-on` takes it.
    default: breaking
  working-directory:
    description: The folder that has keelgen.toml.
    default: .

runs:
  using: composite
  steps:
    - id: binary
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/locate.sh"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.binary.outputs.key }}
        path: ${{ steps.binary.outputs.root }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        ROOT: ${{ steps.binary.outputs.root }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"
    # A separate step saves the binary even if the check then fails.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.binary.outputs.key }}
        path: ${{ steps.binary.outputs.root }}
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        BEFORE: ${{ github.event.before }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"
