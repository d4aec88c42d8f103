// Every agent under test. `example` gives the suite, and the agent too unless `agent` names one in ../agents.
const framework = (name, example, env) => ({ name, example, agent: `${example}.ts`, env });
const client = (name, agent, env = {}) => ({ name, example: "plain-loop", agent, env });
const streamed = (subject) => ({
  ...subject,
  name: `${subject.name}, streamed`,
  env: { ...subject.env, STREAM: "on" },
});
const plainAndStreamed = (subject) => [subject, streamed(subject)];
const azure = (name, env) => ({
  ...client(`AzureOpenAI, ${name}`, "openai-chat.ts", { ...env, OPENAI_API_VERSION: "2024-10-21" }),
  azure: true,
});
// An inference profile, whose colons and slash must survive being signed again.
const BEDROCK_MODEL = "arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.mock-v1:0";
// Empty, as a pull request from a fork has it.
const WITH_API_KEY = { BEDROCK_MODEL, AWS_BEARER_TOKEN_BEDROCK: "" };

export const SUBJECTS = [
  { name: "the plain loop example", example: "plain-loop" },
  { name: "the Python example, as a command", example: "python-mcp" },
  { name: "the Python Agents SDK example", example: "python-agents" },
  client("MCP, Streamable HTTP", "mcp.ts"),
  client("MCP, stdio", "mcp.ts", { TRANSPORT: "stdio" }),
  // Each framework's example is the plain form of the row after it.
  { name: "the AI SDK example", example: "ai-sdk" },
  streamed(framework("AI SDK, Chat Completions", "ai-sdk", { PROTOCOL: "chat" })),
  { name: "the Agents SDK example", example: "openai-agents" },
  streamed(framework("Agents SDK, Responses", "openai-agents", { PROTOCOL: "responses" })),
  { name: "the LangGraph example", example: "langgraph" },
  streamed(framework("LangGraph, Chat Completions", "langgraph", { PROTOCOL: "chat" })),
  ...[
    framework("AI SDK, Responses", "ai-sdk", { PROTOCOL: "responses" }),
    framework("AI SDK, Anthropic", "ai-sdk", { PROTOCOL: "anthropic" }),
    framework("AI SDK, Gemini", "ai-sdk", { PROTOCOL: "gemini" }),
    framework("AI SDK, Bedrock with an API key", "ai-sdk", { PROTOCOL: "bedrock", ...WITH_API_KEY }),
    framework("AI SDK, Bedrock with SigV4", "ai-sdk", { PROTOCOL: "bedrock", BEDROCK_MODEL, AUTH: "sigv4" }),
    client("AI SDK 6, Chat Completions", "ai-sdk-6.ts", { PROTOCOL: "chat" }),
    client("AI SDK 6, Responses", "ai-sdk-6.ts", { PROTOCOL: "responses" }),
    framework("Agents SDK, Chat Completions", "openai-agents", { PROTOCOL: "chat" }),
    framework("LangGraph, Responses", "langgraph", { PROTOCOL: "responses" }),
    client("Mastra, Responses", "mastra.ts"),
    client("openai, Chat Completions", "openai-chat.ts"),
    client("openai, Responses", "openai-responses.ts"),
    client("openai, Responses, previous_response_id", "openai-responses.ts", { CHAIN: "on" }),
    azure("given an endpoint", { AZURE: "endpoint" }),
    azure("with no arguments", { AZURE: "environment", AZURE_OPENAI_ENDPOINT: "for the harness to replace" }),
    client("Anthropic", "anthropic.ts"),
    client("Gemini", "gemini.ts"),
    client("Gemini on Vertex AI", "gemini.ts", { VERTEX: "on" }),
    client("Bedrock with an API key", "bedrock.ts", WITH_API_KEY),
    client("Bedrock with SigV4", "bedrock.ts", { BEDROCK_MODEL, AUTH: "sigv4" }),
  ].flatMap(plainAndStreamed),
];

// Python starts anew for each trial, so these take one transform.
const python = (name, script, settings) => ({
  name,
  example: "python-mcp",
  settings: {
    agent: { command: ["python3", `../../interop/agents/${script}`], env: ["GUARD", "STREAM"] },
    transforms: ["plain"],
    gates: { minCases: 3 },
    ...settings,
  },
  trials: 6,
});

/** The mock provider neither writes code nor gives a structured answer, so only the scripted model plays these. */
export const SCRIPTED_ONLY = [
  framework("AI SDK, with every step a call", "ai-sdk", { PROTOCOL: "chat", FORCED: "on" }),
  python("Pydantic AI with an output_type", "pydantic_agent.py"),
  python("smolagents CodeAgent", "smolagents_agent.py", { obedient: { calls: "python" } }),
].flatMap(plainAndStreamed);
