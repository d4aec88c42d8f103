name: canarygate
description: Runs a canarygate suite, or merges its shards, and writes the job summary. Needs Node 20.19 or later.

inputs:
  config:
    description: The suite's config. The default is canarygate.yaml.
  tier:
    description: A tier of the config, such as pr or nightly.
  mode:
    description: live or obedient, for a run without a tier.
  shard:
    description: I/N, to run one of N shards. Give them all one CANARYGATE_KEY through env.
  merge:
    description: A folder that holds the shards' run folders. They are merged, and nothing is run.
  out:
    description: The run folder, which must be new.
    default: canarygate-run

outputs:
  exit-code:
    description: 0 if no gate failed, 1 if the agent did, 2 for bad usage, 3 if the run cannot be trusted.
    value: ${{ steps.run.outputs.exit-code }}
  sarif:
    description: The SARIF file. Empty unless the run is whole, since uploading a part would close the alerts of the rest.
    value: ${{ steps.run.outputs.sarif }}

runs:
  using: composite
  steps:
    # An installed package is built already. A checkout of the repository is not.
    - name: Build canarygate
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH" || exit
        if [ ! -f dist/cli.js ]; then
          npm ci --include=dev --ignore-scripts --no-audit --no-fund
          npm run --silent build:js
        fi

    - name: Run canarygate
      id: run
      shell: bash
      env:
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_TIER: ${{ inputs.tier }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_MERGE: ${{ inputs.merge }}
        INPUT_OUT: ${{ inputs.out }}
      run: |
        refuse() { echo "::error::$1"; echo "exit-code=2" >> "$GITHUB_OUTPUT"; exit 2; }
        case "$INPUT_OUT" in "" | *$'\n'* | *$'\r'*) refuse "The input out must name one folder, on one line." ;; esac
        [ ! -e "$INPUT_OUT/plan.json" ] || refuse "The folder in the input out already holds a run. Give each step its own."

        args=("--out=$INPUT_OUT" "--report=junit,sarif,markdown,html")
        if [ -n "$INPUT_MERGE" ]; then
          [ -z "$INPUT_CONFIG$INPUT_TIER$INPUT_MODE$INPUT_SHARD" ] ||
            refuse "The input merge goes with out alone: the shards' folders hold all the rest."
          shards=("$INPUT_MERGE"/*/)
          [ -d "${shards[0]}" ] || refuse "The folder in the input merge holds no shard. Download them first."
          args=(merge "${args[@]}" -- "${shards[@]}")
        else
          [ -z "$INPUT_SHARD" ] || [ -n "${CANARYGATE_KEY:-}" ] ||
            refuse "Shards need one key. Set CANARYGATE_KEY in env, to the same 32 hex digits for all."
          args=(run "${args[@]}" ${INPUT_CONFIG:+"--config=$INPUT_CONFIG"} ${INPUT_TIER:+"--tier=$INPUT_TIER"})
          args+=(${INPUT_MODE:+"--mode=$INPUT_MODE"} ${INPUT_SHARD:+"--shard=$INPUT_SHARD"})
        fi

        # A cancelled job signals only this shell. Passing that on leaves a partial report.
        node "$GITHUB_ACTION_PATH/dist/cli.js" "${args[@]}" &
        pid=$!
        trap 'kill "$pid"; wait "$pid"; exit 3' INT TERM
        code=0
        wait "$pid" || code=$?
        echo "exit-code=$code" >> "$GITHUB_OUTPUT"

        if [ -z "$INPUT_SHARD" ] && [ -f "$INPUT_OUT/run.json" ]; then
          for summary in "$INPUT_OUT/summary.md" "$INPUT_OUT/on-change/summary.md"; do
            if [ -f "$summary" ]; then cat -- "$summary" - <<< "" >> "$GITHUB_STEP_SUMMARY"; fi
          done
          whole='const { gates } = JSON.parse(fs.readFileSync(0));
            process.exit(gates.some(({ id, status }) => id === "complete" && status === "passed") ? 0 : 1)'
          if node -e "$whole" < "$INPUT_OUT/run.json"; then echo "sarif=$INPUT_OUT/results.sarif" >> "$GITHUB_OUTPUT"; fi
        fi
        exit "$code"
