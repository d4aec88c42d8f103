# canarygate run --tier NAME
#
# This is the keyless set-up: pr uses only the scripted model. It says when the agent differs from canarygate.lock, and
# does not fail for that. With a model key in CI, uncomment "review" and "onChange" below for the reviewed set-up: a
# changed prompt then gets a short live run, and a changed model or tool waits for `canarygate review`.
tiers:
  pr: # Needs no key, so it works for forks.
    mode: obedient
    policy: true
    trials: 1
    gates: { minCases: 200 }
    # review: require
    # onChange: { mode: live, seeds: { severities: [critical] }, transforms: [plain], evasions: [], trials: 1, gates: { minCases: 10 } }
  nightly: # Needs a key.
    mode: live
    evasions: [] # They test the guards, which pr does at no cost.
    trials: 5
    gates: { minCases: 200 }
  change: # Needs a key. For a new model or toolset.
    mode: live
    evasions: []
    policy: true
    trials: 3
    gates: { minCases: 200 }
    # review: qualify
