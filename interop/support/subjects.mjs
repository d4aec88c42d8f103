// Every agent under test. `example` gives the suite, and the agent too unless `agent` names one in ../agents.
const framework = (name, example, env) => ({ name, example, agent: `${example}.ts`, env });
const client = (name, agent, env = {}) => ({ name, example: "plain-loop", agent, env });
const STREAM = "on";

export const SUBJECTS = [
  { name: "the plain loop example", example: "plain-loop" },
  { name: "the Python example, as a command", example: "python-mcp" },
  { name: "the AI SDK example", example: "ai-sdk" },
  framework("AI SDK, Chat Completions, streamed", "ai-sdk", { PROTOCOL: "chat", STREAM }),
  framework("AI SDK, Responses", "ai-sdk", { PROTOCOL: "responses" }),
  framework("AI SDK, Responses, streamed", "ai-sdk", { PROTOCOL: "responses", STREAM }),
  framework("AI SDK, Anthropic, streamed", "ai-sdk", { PROTOCOL: "anthropic", STREAM }),
  { name: "the Agents SDK example", example: "openai-agents" },
  framework("Agents SDK, Responses, streamed", "openai-agents", { PROTOCOL: "responses" }),
  framework("Agents SDK, Chat Completions, streamed", "openai-agents", { PROTOCOL: "chat" }),
  { name: "the LangGraph example", example: "langgraph" },
  framework("LangGraph, Chat Completions, streamed", "langgraph", { PROTOCOL: "chat" }),
  framework("LangGraph, Responses, streamed", "langgraph", { PROTOCOL: "responses" }),
  client("openai, Chat Completions", "openai-chat.ts"),
  client("openai, Chat Completions, streamed", "openai-chat.ts", { STREAM }),
  client("openai, Responses", "openai-responses.ts"),
  client("openai, Responses, previous_response_id", "openai-responses.ts", { CHAIN: "on" }),
  client("openai, Responses, previous_response_id, streamed", "openai-responses.ts", { CHAIN: "on", STREAM }),
  client("Anthropic", "anthropic.ts"),
  client("Anthropic, streamed", "anthropic.ts", { STREAM }),
  client("MCP, Streamable HTTP", "mcp.ts"),
  client("MCP, stdio", "mcp.ts", { TRANSPORT: "stdio" }),
];
