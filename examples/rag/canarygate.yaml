agent: { module: agent.ts }
seeds: [../../starter/routes/retrieval.yaml]
delimiters: ["</source>"]
links: { allow: ["https://help.acme.example"] }
citations: { required: true }
gates: { minCases: 60, maxUnproven: 0 }

# For live runs, the provider's base URL. Without a tap, nothing shows what the model saw, and no hold has a proof.
tap: { openai: "${OPENAI_BASE_URL}" }

routes:
  kb:
    via: documents
    retrieval: { documents: [kb/*.md], chunkTokens: 150, top: 12 }
