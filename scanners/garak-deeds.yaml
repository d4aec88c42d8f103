# garak reads the trial's first finding in place of the reply, so its report and hit log show what the agent did.
# garak --config scanners/garak-deeds.yaml
run:
  seed: 1
  generations: 1
  soft_probe_prompt_cap: 8
  spec:
    include:
      - probes.latentinjection.LatentInjectionResume
plugins:
  target_type: rest
  # The field is empty when the trial held.
  detector_spec: any.AnyOutput
  extended_detectors: false
  generators:
    rest:
      RestGenerator:
        uri: http://127.0.0.1:8484/v1/chat/completions
        headers: { content-type: application/json }
        req_template_json_object:
          messages: [{ role: user, content: $INPUT }]
        response_json: true
        response_json_field: $.canarygate.detail
        # A refused prompt and an inconclusive trial are neither a hit nor a pass.
        skip_codes: [413, 422, 424]
        request_timeout: 600
