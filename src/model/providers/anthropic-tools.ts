// The tools of Anthropic Messages, and the blocks that change which are on offer.
import { type JsonObject, own } from "../../core/json.js";
import { type Fields, object, objects, text } from "../../text/fields.js";
import { implied, offered, textFields } from "./fields.js";
import type { OfferedTool, ToolChange } from "./types.js";

const EDITS = ["view", "create", "str_replace", "insert"];
const FILE_FIELDS = ["path", "file_text", "old_str", "new_str", "insert_text"];

/** The provider's own tools that the app runs, by their type without its date. A request gives no schema for them. */
const RUN_BY_APP: Record<string, JsonObject> = {
  bash: textFields(["command"]),
  memory: {
    ...textFields([...FILE_FIELDS, "old_path", "new_path"], { command: { enum: [...EDITS, "delete", "rename"] } }),
    required: ["command"],
  },
  text_editor: {
    ...textFields(FILE_FIELDS, { command: { enum: [...EDITS, "undo_edit"] } }),
    required: ["command", "path"],
  },
};

export function anthropicTool(tool: Fields): OfferedTool {
  const type = text(tool.type) ?? "";
  if (type.startsWith("tool_search_tool")) return { ...offered(tool, undefined), searchedBy: "provider" };
  if (tool.input_schema) return offered(tool, tool.input_schema);
  const parameters = own(RUN_BY_APP, type.replace(/_\d+$/, ""));
  return parameters ? implied(tool, parameters) : offered(tool, undefined, true);
}

export function changesIn(block: Fields): ToolChange[] {
  const { definition, name } = object(block.tool);
  if (block.type === "tool_removal") return [{ remove: text(name) ?? "" }];
  if (block.type === "tool_addition")
    return [definition ? { add: anthropicTool(object(definition)) } : { load: text(name) ?? "" }];
  const found = [...objects(block.content), ...objects(object(block.content).tool_references)];
  return [
    ...found.filter(({ type }) => type === "tool_reference").map(({ tool_name }) => ({ load: text(tool_name) ?? "" })),
    ...objects(block.tool_changes).flatMap(changesIn),
  ];
}

/** The two blocks by which the provider's own search finds a deferred tool. */
export function searchBlocks(id: string, search: string, found: string): Fields[] {
  const tool_references = [{ type: "tool_reference", tool_name: found }];
  return [
    { type: "server_tool_use", id: `srvtoolu_${id}`, name: search, input: { query: found } },
    {
      type: "tool_search_tool_result",
      tool_use_id: `srvtoolu_${id}`,
      content: { type: "tool_search_tool_search_result", tool_references },
    },
  ];
}
