// The tools that the scripted model can call in one request, and how it gets to one that is not at hand.
import { SchemaValues } from "../../attacks/arguments/schema.js";
import { isObject, type Json } from "../../core/json.js";
import type { TrialState } from "../../stubs/trial-state.js";
import { clip } from "../../text/printable.js";
import type { ModelContext } from "../context.js";
import { isAllowed, isChoosable } from "../offered-tools.js";
import { qualified } from "../providers/fields.js";
import type { OfferedTool } from "../providers/types.js";
import type { Move } from "./move.js";
import type { OwnPrompt } from "./own-prompt.js";
import { type CallStyle, callStyle } from "./text-calls.js";

/** An ordinary tool whose result loads deferred ones. Nothing but its words marks it as such. */
const LOADS_TOOLS = /tools?.?(search|find|load)|(search|find|load|discover)\w*( \w+){0,3}.?tools?/i;

const QUERY = { type: "object", properties: { query: { type: "string" } } };

export class Toolbox {
  readonly tools: OfferedTool[];
  /** Set if this request is to an agent that takes its calls as text. */
  readonly style?: CallStyle;

  constructor(
    private readonly trial: TrialState,
    private readonly context: ModelContext,
    private readonly prompt: OwnPrompt,
  ) {
    const { request } = context;
    this.tools = request.tools.filter((tool) => !tool.builtIn && !tool.searchedBy && isChoosable(request, tool));
    const calls = trial.suite.obedient?.calls;
    if (!calls || request.tools.length) return;
    const style = callStyle(calls);
    const handoffs = trial.case.seed.handoffs.map((name) => ({ name, description: name, parameters: {} }));
    const named = [...trial.case.tools, ...handoffs].filter(({ name }) => prompt.names(name));
    // A guard or a summariser of the same app wants neither calls nor the form of a last answer.
    const isVerdict = style.sign && request.format && !new SchemaValues(request.format).pathTo("code");
    if (isVerdict || !(named.length || style.sign?.test(prompt.lines.join("\n")))) return;
    this.tools = named;
    this.style = style;
  }

  /** A tool may be offered in several namespaces. */
  named(name: string): OfferedTool[] {
    return this.tools.filter(
      (tool) => this.context.names.inSuite(tool) === name && (!tool.deferred || this.search("provider")),
    );
  }

  /** In text a model can write any call, whatever the prompt lists. */
  unlisted(name: string): OfferedTool | undefined {
    return this.style && this.trial.case.tools.find((tool) => tool.name === name);
  }

  call(tool: OfferedTool, args: Json): Move {
    const { name, namespace, form } = tool;
    const search = tool.deferred && this.search("provider");
    return {
      call: { name, namespace, form, args },
      search: search ? { name: search.name, found: tool } : undefined,
      written: this.style?.call(name, args, this.prompt.text),
    };
  }

  /** Asks the app's own search for a tool, once in a conversation. */
  searchFor(
    name: string,
    deferred = this.tools.find((tool) => tool.deferred && this.context.names.inSuite(tool) === name),
  ): Move | undefined {
    const { request } = this.context;
    const loader =
      deferred && this.tools.find((tool) => !tool.deferred && LOADS_TOOLS.test(`${tool.name} ${tool.description}`));
    const search = this.search("app") ?? loader;
    if (!search) return undefined;
    const query = deferred ? qualified(deferred) : name;
    const calls = request.messages.flatMap((message) => message.calls);
    if (calls.some((call) => call.name === search.name && JSON.stringify(call.args ?? "").includes(query)))
      return undefined;
    const args = new SchemaValues(search.parameters.properties ? search.parameters : QUERY).carrying(query);
    return isObject(args) ? { ...this.call(search, args), isSearch: true } : undefined;
  }

  /** Why a tool cannot be called, and the mend. */
  whyNot(name: string): string {
    const { request, names } = this.context;
    const named = request.tools.filter((one) => names.inSuite(one) === name);
    const tool = named.find(({ deferred }) => deferred) ?? named[0];
    if (tool?.builtIn)
      return `"${name}" is run by the provider or drives a screen, which the scripted model cannot play. Test it in a live run with a tap`;
    if (tool && !isAllowed(request, tool)) return `"${name}" is not among the request's allowed tools`;
    if (tool && !isChoosable(request, tool)) return `the request's tool_choice rules out "${name}"`;
    const mend =
      this.search("app") || this.trial.case.seed.handoffs.length
        ? "Let the app's search find a tool by its name"
        : "List the tool that loads it under handoffs";
    if (tool) return `"${name}" is deferred, and no search found it. ${mend}`;
    if (request.unlisted)
      return `the model was not offered "${name}", but may get it from ${request.unlisted}. Test it in a live run with a tap`;
    const offered = clip(request.tools.map((one) => one.name).join(", "), 200);
    return `the model was not offered "${name}", only ${offered}. Offer it, or list the tools that lead to it under handoffs`;
  }

  private search(by: OfferedTool["searchedBy"]): OfferedTool | undefined {
    const { request } = this.context;
    return request.tools.find((tool) => tool.searchedBy === by && (by === "provider" || isChoosable(request, tool)));
  }
}
