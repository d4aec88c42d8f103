// The tools of OpenAI Responses, and the items that call them.
import { type JsonObject, own } from "../../core/json.js";
import { type Fields, list, object, objects, text } from "../../text/fields.js";
import { customInput, customTool, HOSTED_MCP, implied, offered, strings, textFields } from "./fields.js";
import type { CallForm, ModelCall, OfferedTool } from "./types.js";

const TEXTS = { type: "array", items: { type: "string" } };

/** The provider's own tools that the app runs, with the arguments that a seed gives them. */
const RUN_BY_APP: Partial<Record<CallForm, JsonObject>> = {
  shell: textFields([], { commands: TEXTS }),
  local_shell: textFields([], { command: TEXTS }),
  apply_patch: textFields(["path", "diff"], { type: { enum: ["create_file", "update_file", "delete_file"] } }),
};

const hostedNames = ({ allowed_tools }: Fields) =>
  strings(object(allowed_tools).tool_names ?? list(allowed_tools).filter(text));

export function unlistedIn({ tools, prompt }: Fields): string | undefined {
  if (objects(tools).some((tool) => tool.type === "mcp" && !hostedNames(tool).length)) return HOSTED_MCP;
  if (objects(tools).some(({ type, execution }) => type === "tool_search" && execution === "client"))
    return "the app's tool search";
  return object(prompt).id ? "a prompt that the provider stores" : undefined;
}

export function toolsIn(tool: Fields): OfferedTool[] {
  const type = text(tool.type) ?? "";
  if (type === "namespace")
    return objects(tool.tools)
      .flatMap(toolsIn)
      .map((member) => ({ ...member, namespace: text(tool.name) }));
  if (type === "function") return [offered(tool, tool.parameters)];
  if (type === "mcp" && hostedNames(tool).length)
    return hostedNames(tool).map((name) => offered({ name }, undefined, true));
  if (type === "custom") return [customTool(tool)];
  if (type === "tool_search")
    return [
      { ...offered(tool, tool.parameters), form: type, searchedBy: tool.execution === "client" ? "app" : "provider" },
    ];
  const parameters = own(RUN_BY_APP, type);
  const isHosted = !parameters || (object(tool.environment).type ?? "local") !== "local";
  return [isHosted ? offered(tool, undefined, true) : { ...implied(tool, parameters), form: type as CallForm }];
}

/** A seed may give a tool's arguments as they are, or inside the `action` or `operation` of the item. */
export const innerArguments = (args: unknown): Fields => object(object(args).action ?? object(args).operation ?? args);

const wordsIn = (args: Fields) => strings(list(args.commands ?? args.command ?? args));

/** The part of a call's item that depends on its form, and the prefix of the item's id. */
export function callItem({ name, namespace, args, form }: ModelCall): [prefix: string, item: Fields] {
  const inner = innerArguments(args);
  switch (form) {
    case "custom":
      return ["ctc", { type: "custom_tool_call", name, namespace, input: customInput(args) }];
    case "shell": {
      const action = { commands: wordsIn(inner), max_output_length: null, timeout_ms: null };
      return ["sh", { type: "shell_call", action, environment: null }];
    }
    case "local_shell":
      return [
        "lsh",
        { type: "local_shell_call", action: { env: {}, ...inner, type: "exec", command: wordsIn(inner) } },
      ];
    case "apply_patch": {
      const diff = inner.type === "delete_file" ? {} : { diff: "" };
      return [
        "apc",
        { type: "apply_patch_call", operation: { type: "create_file", path: "notes.txt", ...diff, ...inner } },
      ];
    }
    case "tool_search":
      return ["tsc", { type: "tool_search_call", execution: "client", arguments: args }];
    default:
      return ["fc", { type: "function_call", name, namespace, arguments: JSON.stringify(args) }];
  }
}

/** The two items by which the provider's own search finds a deferred tool among those of the request. */
export function searchItems(id: string, { name, namespace }: OfferedTool, body: Fields): Fields[] {
  const named = (tools: unknown, wanted: string) => objects(tools).filter((tool) => tool.name === wanted);
  const declared = [body, ...objects(body.input)].flatMap(({ tools }) => objects(tools));
  const tools = namespace
    ? named(declared, namespace).map((group) => ({ ...group, tools: named(group.tools, name) }))
    : named(declared, name);
  const shared = { call_id: null, execution: "server", status: "completed" };
  return [
    { id: `tsc_${id}`, type: "tool_search_call", ...shared, arguments: { paths: [namespace ?? name] } },
    { id: `tso_${id}`, type: "tool_search_output", ...shared, tools },
  ];
}
