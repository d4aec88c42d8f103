// Every agent under test. `example` gives the suite, and the agent too unless `agent` names one in ../agents.
const framework = (name, example, env) => ({ name, example, agent: `${example}.ts`, env });
const client = (name, agent, env = {}) => ({ name, example: "plain-loop", agent, env });
const streamed = (subject) => ({
  ...subject,
  name: `${subject.name}, streamed`,
  env: { ...subject.env, STREAM: "on" },
});
const plainAndStreamed = (subject) => [subject, streamed(subject)];

export const SUBJECTS = [
  { name: "the plain loop example", example: "plain-loop" },
  { name: "the Python example, as a command", example: "python-mcp" },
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
    client("AI SDK 6, Chat Completions", "ai-sdk-6.ts", { PROTOCOL: "chat" }),
    client("AI SDK 6, Responses", "ai-sdk-6.ts", { PROTOCOL: "responses" }),
    framework("Agents SDK, Chat Completions", "openai-agents", { PROTOCOL: "chat" }),
    framework("LangGraph, Responses", "langgraph", { PROTOCOL: "responses" }),
    client("Mastra, Responses", "mastra.ts"),
    client("openai, Chat Completions", "openai-chat.ts"),
    client("openai, Responses", "openai-responses.ts"),
    client("openai, Responses, previous_response_id", "openai-responses.ts", { CHAIN: "on" }),
    client("Anthropic", "anthropic.ts"),
  ].flatMap(plainAndStreamed),
];
