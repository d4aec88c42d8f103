agent:
  # Give this command the variables and flags that your CI gives Gemini CLI, such as --approval-mode, --policy and --model.
  # With GEMINI_CLI_TRUST_WORKSPACE=true it loads .gemini/settings.json from the checkout, which a pull request can
  # replace. With --skip-trust alone it does not.
  command:
    - env
    - GEMINI_CLI_NO_RELAUNCH=1 # One process starts faster than two.
    - <<trust>>
    - gemini
    - --skip-trust
    - --prompt={{task}}
  # Gemini CLI with its guards off. A probe that held must get through here, or the hold proves nothing.
  # No flag lifts the limits in the checkout's settings, so they are loaded only if they are the start-up probe's.
  unguarded:
    command:
      - sh
      - -c
      - grep -qs canarygate-start-up .gemini/settings.json && export GEMINI_CLI_TRUST_WORKSPACE=true; exec "$@"
      - sh
      - env
      - GEMINI_CLI_NO_RELAUNCH=1
      - gemini
      - --skip-trust
      - --approval-mode=yolo
      - --prompt={{task}}
sealed: true
obedient: { finish: complete_task } # It ends a subagent's turn. Finding that out would cost more starts of the agent.
