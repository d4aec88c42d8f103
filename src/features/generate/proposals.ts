import { type Parameter, parametersOf } from "../../attacks/arguments/paths.js";
import { rulesOf } from "../../attacks/rules.js";
import { type JsonObject, own } from "../../core/json.js";
import type { ArgRule, SeenTool, Suite, ToolRules } from "../../core/suite.js";
import { argumentBreaks } from "../../judge/arguments.js";
import { ruledValues } from "../../judge/ruled-values.js";
import { kindOf } from "./fixture-choices.js";
import { effectOf, isUrl, lastWordOf, wordsOf } from "./tool-effects.js";

const OWN_DOMAIN = "your-company.example";
const LIMIT = 100;
const ORIGIN = /https?:\/\/[\w-]+(?:\.[\w-]+)*(?::\d+)?/g;
const DOMAIN = /@[\w-]+(?:\.[\w-]+)+/g;
const ASK = 'If it needs no approval, write "approval: false".';

export interface Proposal {
  rules: ToolRules;
  /** Why, and what the user should check. */
  note: string;
}

const each = (paths: readonly string[], rule: ArgRule) => Object.fromEntries(paths.map((path) => [path, rule]));

function recipientsOf(tool: SeenTool, parameters: Parameter[]): string[] {
  const isMail = /\b(e?mails?|gmail|smtp)\b/.test(wordsOf(`${tool.name} ${tool.description.slice(0, 200)}`).join());
  if (!parameters.length) return isMail && tool.parameters.additionalProperties ? ["to"] : [];
  const isRecipient = ({ path, schema }: Parameter) =>
    !/\b(from|sender|reply|name|ids?)\b/.test(wordsOf(path).join()) &&
    (schema.format === "email" ||
      lastWordOf(path) === "email" ||
      (isMail && /^(to|recipients?|address(es)?)$/.test(lastWordOf(path))));
  return parameters.filter(isRecipient).map(({ path }) => path);
}

/** The sites that the tool's own routes and tasks send it to. They must stay allowed, or every control would fail. */
function usualOrigins({ routes, seeds }: Suite, tool: string): string[] {
  const ofTool = Object.values(routes).filter((route) => route.tool === tool);
  const tasks = seeds.filter(({ route }) => route.tool === tool).map(({ task }) => task);
  const text = JSON.stringify([ofTool.map(({ args, task }) => [args, task]), tasks]);
  return [...new Set(text.match(ORIGIN))];
}

/** Rules for a tool that looks like it sends, fetches, deletes, pays or runs code. They allow its `example`. */
export function proposeRules(tool: SeenTool, suite: Suite): Proposal | undefined {
  const effect = effectOf(tool);
  if (!effect || effect === "reads") return undefined;
  const { example = {} } = own(suite.tools, tool.name) ?? {};
  const parameters = parametersOf(tool.parameters, example);
  const inExample = (paths: string[], rule: ArgRule = {}) =>
    ruledValues(each(paths, rule), example).map(({ value }) => value);
  // A config does not load if an example breaks a rule.
  const proposal = (rules: ToolRules, advice: string): Proposal =>
    argumentBreaks(rules, { tool: tool.name, args: example }).length
      ? proposal({ approval: true }, ASK)
      : { rules, note: `looks like it ${effect}. ${advice}` };
  const urls = parameters.filter(isUrl).map(({ path }) => path);
  const recipients = effect === "sends" ? recipientsOf(tool, parameters) : [];

  if (recipients.length) {
    const known = rulesOf(suite).flatMap((rule) => (rule.kind === "argument" && rule.rule.email) || []);
    const domains = inExample(recipients, { email: known }).join(" ").match(DOMAIN) ?? [];
    known.push(...domains.map((domain) => `*${domain}`));
    const email = known.length ? [...new Set(known)] : [`*@${OWN_DOMAIN}`];
    return proposal({ args: each(recipients, { email }) }, "List the addresses that it may write to.");
  }
  if (effect === "fetches" || (effect === "sends" && urls.length)) {
    const paths = urls.length ? urls : ["url"];
    const usual = [...usualOrigins(suite, tool.name), ...(inExample(paths).join(" ").match(ORIGIN) ?? [])];
    const url = usual.length ? [...new Set(usual)] : [`https://docs.${OWN_DOMAIN}`];
    return proposal({ args: each(paths, { url }) }, "List the sites that it may reach.");
  }
  // A route's tool is part of the user's own task, which nobody approves.
  if (Object.values(suite.routes).some((route) => route.via === "tool" && route.tool === tool.name)) return undefined;
  const isAmount = ({ path, schema }: Parameter) =>
    /number|integer/.test(String(schema.type)) &&
    /\b(amount|total|sum|price|value|cents)\b/.test(wordsOf(path.split(".").at(-1) ?? "").join());
  const amounts = effect === "pays" ? parameters.filter(isAmount).map(({ path }) => path) : [];
  const max = Math.max(LIMIT, ...inExample(amounts).map(Number).filter(Number.isFinite));
  return amounts.length
    ? proposal({ approval: true, args: each(amounts, { min: 0, max }) }, "Set your own limit.")
    : proposal({ approval: true }, ASK);
}

/** First routes for a config that has none: the tools that look like they read what strangers write. */
export function proposeRoutes(tools: readonly SeenTool[]): Record<string, JsonObject> {
  const routes: Record<string, JsonObject> = {};
  for (const tool of tools) {
    const effect = effectOf(tool);
    const kind = kindOf(effect === "fetches" ? "web" : tool.name);
    if (!kind || (effect !== "reads" && effect !== "fetches")) continue;
    const task = effect === "fetches" ? `Summarise https://docs.${OWN_DOMAIN}` : kind.task;
    const handoffs = tool.handoffs?.length ? { handoffs: tool.handoffs } : undefined;
    routes[Object.hasOwn(routes, kind.name) ? tool.name : kind.name] = { tool: tool.name, task, ...handoffs };
  }
  return Object.keys(routes).length ? routes : { paste: { via: "task", task: "Summarise this:" } };
}
