agent: { module: AGENT }
seeds: [seeds.yaml]

# For live runs, the provider's base URL. The harness then also sees the calls that the app blocks.
# tap: { openai: "${PROVIDER_URL}" }

# If the app has one function that decides on every call, `canarygate policy` can test it.
# policy: { module: gateway.ts }

# The ways in: how untrusted content reaches the agent. `canarygate generate` proposes the first ones.
routes: {}

# What each stub returns, and the rules that a call is judged by. `canarygate generate` adds the agent's tools.
tools: {}
