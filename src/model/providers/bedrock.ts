// Amazon Bedrock's Converse. The path names the model and says whether to stream.
import { decoded, type Fields, list, number, object, objects, schema, text } from "../../text/fields.js";
import { anthropicTool } from "./anthropic-tools.js";
import { BedrockReader, bedrockCall, bedrockResult } from "./bedrock-reader.js";
import { messagesOfBlocks, offered, piecesOf, strings } from "./fields.js";
import type { Dialect, ModelRequest, OfferedTool, ScriptedAnswer, ToolChange } from "./types.js";

const METADATA = { usage: { inputTokens: 0, outputTokens: 0, totalTokens: 0 }, metrics: { latencyMs: 0 } };

export const bedrock: Dialect = {
  read(body) {
    const { tools, toolChoice } = object(body.toolConfig);
    const { jsonSchema } = object(object(object(body.outputConfig).textFormat).structure);
    // What Converse has no field for goes to the model as it stands.
    const { tools: native, output_config } = object(body.additionalModelRequestFields);
    const format = object(jsonSchema).schema ?? object(object(output_config).format).schema;
    const system = body.system ? [{ role: "system", content: body.system }] : [];
    return {
      temperature: number(object(body.inferenceConfig).temperature),
      stream: false,
      messages: [...system, ...list(body.messages)].flatMap((entry) =>
        messagesOfBlocks(entry, "content", bedrockCall, bedrockResult, changesIn),
      ),
      setup: strings([tools, native, format, body.promptVariables]),
      tools: [...objects(tools).flatMap(toolsIn), ...objects(native).map(anthropicTool)],
      choice: choiceOf(object(toolChoice)),
      format: format ? schema(decoded(format)) : undefined,
      references: [],
    };
  },

  inject(body, lines) {
    body.system = [...list(body.system), { text: lines }];
  },

  write(answer) {
    const { text, call } = answer;
    const block = call ? { toolUse: { ...headOf(answer), input: call.args } } : { text };
    return { output: { message: { role: "assistant", content: [block] } }, ...stopOf(answer), ...METADATA };
  },

  stream(answer) {
    const { text, call } = answer;
    const at = { contentBlockIndex: 0 };
    const deltas = call
      ? piecesOf(JSON.stringify(call.args)).map((input) => ({ toolUse: { input } }))
      : piecesOf(text).map((text) => ({ text }));
    return [
      { messageStart: { role: "assistant" } },
      ...(call ? [{ contentBlockStart: { ...at, start: { toolUse: headOf(answer) } } }] : []),
      ...deltas.map((delta) => ({ contentBlockDelta: { ...at, delta } })),
      { contentBlockStop: at },
      { messageStop: stopOf(answer) },
      { metadata: METADATA },
    ];
  },

  reader: () => new BedrockReader(),
};

const headOf = ({ id, call }: ScriptedAnswer) => ({ toolUseId: `tooluse_${id}`, name: call?.name });
const stopOf = ({ call }: ScriptedAnswer) => ({ stopReason: call ? "tool_use" : "end_turn" });

function toolsIn({ toolSpec, systemTool }: Fields): OfferedTool[] {
  if (systemTool) return [offered(object(systemTool), undefined, true)];
  return toolSpec ? [offered(object(toolSpec), object(object(toolSpec).inputSchema).json)] : [];
}

function changesIn({ toolAddition, toolRemoval }: Fields): ToolChange[] {
  const name = text(object(object(toolAddition ?? toolRemoval).tool).name);
  return name ? [toolAddition ? { load: name } : { remove: name }] : [];
}

function choiceOf({ any, tool }: Fields): ModelRequest["choice"] {
  return tool ? { name: text(object(tool).name) ?? "" } : any ? "required" : "auto";
}
