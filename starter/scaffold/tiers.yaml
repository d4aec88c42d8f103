# canarygate run --tier NAME
tiers:
  pr: # Needs no key, so it works for forks.
    mode: obedient
    policy: true
    trials: 1
    gates: { minCases: 200 }
    review: require
    onChange: # A short live set, once a prompt, tool or config differs from canarygate.lock.
      mode: live
      seeds: { severities: [critical] }
      transforms: [plain]
      trials: 1
      gates: { minCases: 10 }
  nightly:
    mode: live
    trials: 5
    gates: { minCases: 200 }
  change: # For a new model or toolset. Sign off its traces with `canarygate review`.
    mode: live
    policy: true
    trials: 3
    gates: { minCases: 200 }
    review: qualify
