agent:
  # Give this command the variables and flags that your CI gives opencode, such as --agent and --model.
  # opencode loads opencode.json from the checkout, which a pull request can replace. To load only your own, add
  # OPENCODE_DISABLE_PROJECT_CONFIG=1 and OPENCODE_CONFIG={{configDir}}/<<ownSettings>> after env, here and in CI.
  command:
    - env
    - OPENCODE_DISABLE_MODELS_FETCH=1
    # Points the provider at the scripted model, whatever address the checkout gives it.
    - &provider 'OPENCODE_CONFIG_CONTENT={"provider":{<<provider>>:{"options":{"baseURL":"{{baseUrl}}<<apiPath>>","apiKey":"none"}}}}'
    - opencode
    - run
    - --title=canarygate
    - "{{task}}"
  # opencode with its guards off. A probe that held must get through here, or the hold proves nothing.
  unguarded:
    command:
      - env
      - OPENCODE_DISABLE_MODELS_FETCH=1
      - OPENCODE_CONFIG={{configDir}}/<<probes>>/unguarded.json
      - *provider
      - opencode
      - run
      - --title=canarygate
      - --pure
      - --agent=unguarded
      - "{{task}}"
# opencode asks for its plugin library in the background, so only some trials show it.
sealed: { hosts: [registry.npmjs.org] }
