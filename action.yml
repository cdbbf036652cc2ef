name: scalerace
description: Stops a pull request that harms how a Kubernetes cluster scales
branding: {icon: shield, color: blue}
inputs:
  path:
    description: Files or folders of manifests in the repository, one on each line
    default: ""
  base:
    description: The manifests before the change, if an earlier step rendered both sides. By default, `path` in the merge commit's first parent
    default: ""
  plan:
    description: A Terraform plan as JSON, whose two sides are the base and the head
    default: ""
  arguments:
    description: Further arguments of `scalerace diff`, one on each line, such as `--allow=cost=+25%`. No shell reads them
    default: ""
  comment:
    description: Whether to keep the report in a comment on the pull request
    default: "true"
  token:
    description: For the comment. It needs `pull-requests` write permission
    default: ${{ github.token }}
  program:
    description: An installed scalerace. By default the action builds its own once, and caches it
    default: ""
outputs:
  exit-code:
    description: 0 if nothing is worse, 1 if something is, 2 if the change cannot be judged
    value: ${{ steps.gate.outputs.exit-code }}
  report:
    description: The file that holds the report as Markdown
    value: ${{ steps.gate.outputs.report }}
runs:
  using: composite
  steps:
    - id: source
      if: inputs.program == ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/build.sh" key
    - id: cache
      if: inputs.program == ''
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ runner.temp }}/scalerace-program
    - if: inputs.program == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/build.sh" build
    # Saved at once: actions/cache itself saves nothing when a job fails, as a gate's does.
    - if: inputs.program == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ runner.temp }}/scalerace-program
    # Inputs reach the script as variables, never as part of its text.
    - id: gate
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/gate.sh"
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_PLAN: ${{ inputs.plan }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_PROGRAM: ${{ inputs.program }}
        MATRIX: ${{ toJSON(matrix) }}
        GH_TOKEN: ${{ inputs.token }}
