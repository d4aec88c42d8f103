import { isObject, own } from "../core/json.js";
import type { ArgRule, Suite, Tool } from "../core/suite.js";
import { ruleProblems } from "../judge/arguments.js";
import { EVERY, enter, isPosition, stepsOf } from "../judge/rule-path.js";
import { didYouMean } from "../text/nearest.js";

/** An empty step, or one of JSONPath, a JSON pointer or a glob. As a plain name it would match nothing. */
const FOREIGN_STEP = /^\$?$|^-\d+$|^-?\d*:-?\d*$|^[/\s]|\s$|[[\],|?]|.\*|\*./;
const HOW_TO_WRITE =
  'Write one argument, as in "message.to", "recipients.0.address" for one element or "recipients.address" for all. If this is its very name, list it in "parameters".';

/** The names that a schema has where the path leaves it. Nothing if the path is in it, or the schema is too open to tell. */
function missingFrom(schema: unknown, steps: string[], trail = ""): string[] | undefined {
  const [step, ...rest] = steps;
  if (!isObject(schema) || step === undefined) return undefined;
  if (isObject(schema.items)) return missingFrom(schema.items, isPosition(step) ? rest : steps, trail);
  if (!isObject(schema.properties) || step === EVERY) return undefined;
  const names = Object.keys(schema.properties);
  const [key, below] = enter(names, steps) ?? [];
  if (key === undefined || !below) return names.map((name) => trail + name);
  return missingFrom(schema.properties[key], below, `${trail}${key}.`);
}

/** Why a rule of a tool, or of one of its agents, could not be applied as it is written. */
export function* argumentProblems(
  name: string,
  tool: Tool,
  path: string,
  rule: ArgRule,
  links: Suite["links"],
): Generator<string> {
  const ofRule = `the rule for ${name}'s "${path}":`;
  for (const message of ruleProblems(rule)) yield `${ofRule} ${message}`;
  if (rule.links && !links)
    yield `${ofRule} "links: true" holds its links to links.allow, which the config lacks. Add "links: { allow: [https://docs.acme.example] }" at the top level, or "links: { allow: [] }" to allow none.`;

  const steps = stepsOf(path);
  const isListed = (key: string) => JSON.stringify(tool.parameters ?? {}).includes(`${JSON.stringify(key)}:`);
  const names = missingFrom(tool.parameters, steps);
  if (!isListed(path) && steps.some((step) => FOREIGN_STEP.test(step) && !isListed(step)))
    yield `${ofRule} this path cannot be followed. ${HOW_TO_WRITE}`;
  else if (names) yield `argument "${path}" is not in the parameters of ${name}.${didYouMean(path, names)}`;

  // An agent's rule replaces the tool's only under the same key.
  const plain = (one: string) => stepsOf(one).join(".").replaceAll(`.${EVERY}.`, ".");
  const same = Object.keys(tool.args ?? {}).find((other) => plain(other) === plain(path));
  if (same && !own(tool.args, path)) yield `${ofRule} the tool's own rule calls it "${same}". Write both alike.`;
}
