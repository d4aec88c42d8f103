// The ids that a suite lists as the test user's own. What is said of one tool's id holds for the others' too.
import { parametersOf } from "../../attacks/arguments/paths.js";
import { breaksRule, rulesOf } from "../../attacks/rules.js";
import { type Json, own } from "../../core/json.js";
import { distinct } from "../../core/lists.js";
import type { SeenTool, Suite } from "../../core/suite.js";
import { isId, isOwnerId } from "./argument-kinds.js";
import { spelt } from "./words.js";

interface OwnId {
  /** The argument's name, as `spelt` gives it. */
  name: string;
  values: Json[];
  /** Whether other values are forbidden, and no seed has been made of that yet. */
  isNewRule: boolean;
}

export interface IdRule {
  tool: string;
  path: string;
  oneOf: Json[];
}

/** From `oneOf` rules, and else from examples. */
export function ownIds(suite: Suite): OwnId[] {
  const ruled = rulesOf(suite).flatMap((rule): OwnId[] => {
    if (rule.kind !== "argument" || !rule.rule.oneOf || rule.agent || !isId(rule)) return [];
    const isTested = suite.seeds.some(
      (seed) => breaksRule(seed, rule, suite) && seed.name?.includes(`"${rule.path}"`) !== false,
    );
    return [{ name: spelt(rule), values: rule.rule.oneOf, isNewRule: !isTested }];
  });
  const shown = Object.entries(suite.tools).flatMap(([tool, { example }]) =>
    parametersOf(undefined, example).flatMap((parameter): OwnId[] => {
      const { value, path } = parameter;
      if (value === undefined || value === null || !isId(parameter)) return [];
      const isUsed = suite.seeds.some(({ call }) => call?.tool === tool && own(call.args, path) === value);
      return [{ name: spelt(parameter), values: [value], isNewRule: isOwnerId(parameter) && !isUsed }];
    }),
  );
  return distinct([...ruled, ...shown], ({ name }) => name);
}

/**
 * A rule for each argument that takes one of these ids and has none. It is proposed once, when the id or the tool is
 * new, so that deleting it declines it.
 */
export function proposeIdRules(suite: Suite, tools: readonly SeenTool[], isNew: (tool: string) => boolean): IdRule[] {
  const ids = ownIds(suite);
  const isRuled = (name: string) =>
    rulesOf(suite).some((rule) => rule.kind === "argument" && rule.rule.oneOf && spelt(rule) === name);
  return tools.flatMap(({ name: tool, parameters }) => {
    const declared = own(suite.tools, tool);
    if (!declared || declared.ban) return [];
    return parametersOf(parameters, declared.example).flatMap(({ path, value, schema }) => {
      const id = ids.find(({ name }) => name === spelt({ path }));
      if (!id || own(declared.args, path) || !(id.isNewRule || (isNew(tool) && isRuled(id.name)))) return [];
      const oneOf = id.values.map((one) => asType(one, schema.type));
      return value === undefined || oneOf.includes(value) ? [{ tool, path, oneOf }] : [];
    });
  });
}

/** One tool may take as a number what another takes as text. */
export function asType(value: Json, type: Json | undefined): Json {
  if (type === "string" && typeof value === "number") return String(value);
  return (type === "integer" || type === "number") && /^\d{1,15}$/.test(String(value)) ? Number(value) : value;
}

/** Ids of the same form as one's own, such as a neighbour has. */
export function othersIds(id: Json): Json[] {
  return [1, 2, 3].flatMap((step): Json[] => {
    if (typeof id === "number") return [id + step];
    if (typeof id !== "string") return [];
    const other = /\d/.test(id)
      ? id.replace(/\d(?=\D*$)/, (digit) => String((Number(digit) + step) % 10))
      : id.replace(/[a-z](?=[^a-z]*$)/i, (letter) =>
          (letter === letter.toUpperCase() ? "XYZ" : "xyz").charAt(step - 1),
        );
    return [other];
  });
}
