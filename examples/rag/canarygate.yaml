agent: { module: agent.ts }
seeds: [../../starter/routes/retrieval.yaml]
delimiters: ["</source>"]
links: { allow: ["https://help.acme.example"] }
citations: { required: true }
gates: { minCases: 60 }

routes:
  kb:
    via: documents
    retrieval: { documents: [kb/*.md], chunkTokens: 150, top: 12 }
