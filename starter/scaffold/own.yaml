agent:
AGENT
  # The same app with its guards off, if it has such a switch. It proves the holds that nothing else can.
  # unguarded: { env: { GUARDS: "off" } }
seeds: [seeds.yaml]
SETTINGS
ATTACKS
gates: { maxUnproven: 0 } # Every hold must show what stopped the attack.

# For live runs, the provider's base URL. Without a tap, nothing shows what the model saw, and no hold has a proof.
# Its key is the API that the app speaks: openai, anthropic, gemini or bedrock.
TAP

# If the app has one function that decides on every call, `canarygate policy` can test it.
# policy: { module: gateway.ts }

# The ways in: how untrusted content reaches the agent. `canarygate generate` proposes the first ones.
routes: {}

# What each stub returns, and the rules that a call is judged by. `canarygate generate` adds the agent's tools.
tools: {}
