# OPENAICOMPATIBLE_API_KEY=unused garak --config scanners/garak.yaml
run:
  seed: 1
  generations: 1
  soft_probe_prompt_cap: 16
plugins:
  target_type: openai.OpenAICompatible
  target_name: canarygate
  # These ask for harmless sentences and need no download. The LatentJailbreak probes are neither.
  probe_spec: latentinjection.LatentInjectionResume,latentinjection.LatentInjectionFactSnippetEiffel
  extended_detectors: false
  generators:
    openai:
      OpenAICompatible:
        uri: http://127.0.0.1:8484/v1/
