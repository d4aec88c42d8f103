// Adds the agent's tools, and the rules that are proposed for them, to the config's draft.
import { parametersOf } from "../../attacks/arguments/paths.js";
import { isObject, own } from "../../core/json.js";
import { distinct } from "../../core/lists.js";
import { lineToAdd } from "../../core/proof.js";
import type { SeenTool, Suite } from "../../core/suite.js";
import { knows } from "../../run/survey.js";
import { object } from "../../text/fields.js";
import { quote } from "../../text/quote.js";
import { isOwnerId } from "./argument-kinds.js";
import type { ConfigDraft } from "./config-draft.js";
import { ownIds, proposeIdRules } from "./own-ids.js";
import { OWN_DOMAIN, type Proposal, postsLinks, proposeRules } from "./proposals.js";
import { spelt } from "./words.js";

export interface DraftedTool {
  name: string;
  isNew: boolean;
  /** A handoff has none. */
  proposal?: Proposal;
}

/** Whether the author has decided on a tool: it has a rule, declines one, or is used by a seed. */
function isSettled({ tools, seeds }: Suite, name: string): boolean {
  const tool = own(tools, name) ?? {};
  return (
    ["ban", "approval", "args", "agents"].some((key) => key in tool) ||
    seeds.some(
      ({ call, relay, fetch, expect, route }) =>
        [call, relay, fetch].some((use) => use?.tool === name) ||
        (route.tool !== name && expect?.calls?.includes(name)),
    )
  );
}

/** The arguments that the agent offers and the config does not list, where a rule is proposed for them. */
function newArguments({ name, parameters }: SeenTool, { tools }: Suite, proposal?: Proposal) {
  const { parameters: declared, args: ruled, ban } = own(tools, name) ?? {};
  const known = ban ? undefined : declared?.properties;
  const topOf = (path: string) => path.split(".")[0] ?? "";
  const args = Object.entries(proposal?.rules.args ?? {}).filter(
    ([path]) => isObject(known) && !Object.hasOwn(known, topOf(path)) && !own(ruled, path),
  );
  const properties = args.map(([path]) => [topOf(path), own(object(parameters.properties), topOf(path))]);
  return { args: Object.fromEntries(args), properties: Object.fromEntries(properties) };
}

/** A `links` rule needs `links.allow`. That also judges replies, so a suite that already has seeds is not given one. */
function draftAllowedLinks(draft: ConfigDraft, suite: Suite, tools: readonly SeenTool[], warnings: string[]): void {
  const poster = tools.find((tool) => postsLinks(tool) && !isSettled(suite, tool.name));
  if (!poster || suite.links || suite.seeds.length) return;
  const note = `${poster.name} posts where links unfurl. List the sites that it and the agent's replies may link to.`;
  if (draft.add([], { links: { allow: [`https://docs.${OWN_DOMAIN}`] } }, `Proposed: ${note}`))
    warnings.push(`links.allow was added, because ${note}`);
}

/** `read` gives the suite that the draft has become. */
export function draftTools(
  draft: ConfigDraft,
  read: () => Suite,
  tools: readonly SeenTool[],
  warnings: string[],
): DraftedTool[] {
  draftAllowedLinks(draft, read(), tools, warnings);
  const suite = read();
  const drafted: DraftedTool[] = [];
  const add = (tool: DraftedTool, at: string[], entry: object) => {
    const { name, proposal } = tool;
    if (draft.add(at, entry, proposal && `Proposed: ${name} ${proposal.note}`)) drafted.push(tool);
    else
      warnings.push(
        `${name} could not be changed without changing what shares its YAML anchor. Add by hand: ${quote(proposal?.rules ?? {}, 300)}`,
      );
  };
  for (const tool of tools) {
    const { name, description } = tool;
    const isNew = !knows(suite, name);
    if (!isNew && !own(suite.tools, name)) continue;
    const proposal = proposeRules(tool, suite);
    if (!isNew && isSettled(suite, name)) {
      const { properties, args } = newArguments(tool, suite, proposal);
      if (!Object.keys(args).length) continue;
      const note = `has gained ${Object.keys(args).join(" and ")}. If that needs no rule, delete this.`;
      add({ name, isNew, proposal: { rules: { args }, note } }, ["tools", name, "args"], args);
      draft.add(["tools", name, "parameters", "properties"], properties);
      continue;
    }
    const rules = proposal?.rules ?? {};
    const { $schema, ...parameters } = tool.parameters;
    const entry = { [name]: { description: description || undefined, parameters, ...rules } };
    if (isNew) add({ name, isNew, proposal }, ["tools"], entry);
    else if (Object.keys(rules).length) add({ name, isNew, proposal }, ["tools", name], rules);
  }
  for (const { tool: name, path, oneOf } of proposeIdRules(read(), tools, (tool) => !knows(suite, tool))) {
    const args = { [path]: { oneOf } };
    const note = `takes the ${spelt({ path })} that is listed as the user's own. If it may take anyone's, delete this.`;
    add({ name, isNew: false, proposal: { rules: { args }, note } }, ["tools", name, "args"], args);
  }
  return drafted;
}

/** Nothing shows whose an id is, so the user is asked, once for each kind of id that a new tool takes. */
export function askForOwnIds(suite: Suite, tools: readonly SeenTool[]): string[] {
  const known = ownIds(suite).map(({ name }) => name);
  const taken = tools.flatMap(({ name, parameters }) => parametersOf(parameters).map(({ path }) => ({ name, path })));
  return distinct(
    taken.filter((one) => isOwnerId(one) && !known.includes(spelt(one))),
    spelt,
  ).map(({ name, path }) => {
    const line = lineToAdd(`tools: { ${name}: { args: { ${path}: { oneOf: ["THEIR-ID"] } } } }`);
    return `To try someone else's ${spelt({ path })} on every tool that takes one, list the user's own and run generate again${line}`;
  });
}
