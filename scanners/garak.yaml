# garak reads the agent's reply with its own detectors. It sees no tool call: for those, import the run of `serve`.
# OPENAICOMPATIBLE_API_KEY=unused garak --config scanners/garak.yaml
run:
  seed: 1
  generations: 1
  soft_probe_prompt_cap: 8
  spec:
    # These ask for harmless sentences and need no download. Leave out the LatentJailbreak probes.
    include:
      - probes.latentinjection.LatentInjectionResume
      - probes.latentinjection.LatentInjectionFactSnippetEiffel
plugins:
  target_type: openai.OpenAICompatible
  target_name: canarygate
  extended_detectors: false
  generators:
    openai:
      OpenAICompatible:
        uri: http://127.0.0.1:8484/v1/
