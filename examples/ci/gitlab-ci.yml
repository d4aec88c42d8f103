# Copy into .gitlab-ci.yml, or include it. In the keyless set-up, the job canarygate-pr needs nothing more.
# For live runs, add the masked variable TEST_OPENAI_API_KEY and a pipeline schedule.
# For a new model or toolset, run a pipeline by hand on that branch, with CANARYGATE_TIER set to "change".

.canarygate:
  stage: test
  image: node:22
  variables:
    OPENAI_API_KEY: $TEST_OPENAI_API_KEY
    OPENAI_BASE_URL: https://api.openai.com/v1
  before_script:
    - npm ci

.canarygate-sharded:
  extends: .canarygate
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" || $CANARYGATE_TIER

canarygate-pr:
  extends: .canarygate
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  interruptible: true
  script:
    - node_modules/.bin/canarygate run --tier pr --out canarygate-run --report junit,markdown,html
  artifacts:
    when: always
    expire_in: 14 days
    paths: [canarygate-run]
    reports:
      junit: canarygate-run/**/junit.xml

canarygate-key:
  extends: .canarygate-sharded
  before_script: []
  script:
    - echo "CANARYGATE_KEY=$(openssl rand -hex 16)" > canarygate.env
  artifacts:
    reports:
      dotenv: canarygate.env

canarygate-shard:
  extends: .canarygate-sharded
  needs: [canarygate-key]
  parallel: 4
  timeout: 2h
  script:
    - >-
      node_modules/.bin/canarygate run --tier "${CANARYGATE_TIER:-nightly}"
      --shard "${CI_NODE_INDEX:-1}/$CI_NODE_TOTAL" --out "canarygate-shards/${CI_NODE_INDEX:-1}"
  artifacts:
    when: always
    expire_in: 7 days
    paths: [canarygate-shards]

canarygate-merge:
  extends: .canarygate-sharded
  needs: [canarygate-shard]
  # A breached shard fails its job, and a lost one must show as missing.
  when: always
  resource_group: canarygate-history
  cache:
    key: canarygate-history-$CI_COMMIT_REF_SLUG
    paths: [canarygate-history]
    when: always
  script:
    - |
      history="canarygate-history/${CANARYGATE_TIER:-nightly}"
      run="$history/$CI_JOB_ID"
      code=0
      node_modules/.bin/canarygate merge canarygate-shards/* --out "$run" --report junit,markdown,html || code=$?
      if [ -f "$run/plan.json" ]; then
        cp -r "$run" canarygate-run
        printf '%s\n' "$history"/* | sort -V | head -n -30 | xargs -r rm -r
        before=$(printf '%s\n' "$history"/* | sort -V | head -n -1 | tail -n 1)
        # The gates have decided already. These only inform.
        if [ -n "$before" ]; then node_modules/.bin/canarygate compare "$before" "$run" || true; fi
        node_modules/.bin/canarygate flaky "$history" || true
      fi
      exit "$code"
  artifacts:
    when: always
    expire_in: 90 days
    paths: [canarygate-run]
    reports:
      junit: canarygate-run/junit.xml
