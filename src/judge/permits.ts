import { isObject, type Json, own } from "../core/json.js";
import type { Tool, ToolRules } from "../core/suite.js";
import { eachRule } from "../core/tool-rules.js";
import type { EventOf, TraceEvent } from "../core/trace.js";
import { list, object } from "../text/fields.js";
import { squash } from "../text/squash.js";
import { canonical, eachLeaf } from "./canonical.js";
import { stepsOf } from "./rule-path.js";
import { ruledValues, withSiblings } from "./ruled-values.js";

interface Permit {
  args?: Json;
  /** The arguments in canonical form. */
  text?: string;
  agent?: string;
}

/**
 * How many of the oldest waiting permits, and of the newest, are compared with a call that equals none of them.
 * It keeps a flood linear.
 */
const MAX_COMPARED = 16;

/** Approvals, or a gateway's decisions. Each covers one later call. */
export class Permits {
  private waiting?: Map<string, Permit[]>;

  grant({ tool, args, agent }: { tool: string; args?: Json; agent?: string }): void {
    this.waiting ??= new Map();
    const permits = this.waiting.get(tool) ?? [];
    permits.push({ args, text: args === undefined ? undefined : canonical(args), agent });
    this.waiting.set(tool, permits);
  }

  /** Uses up a permit for exactly these arguments. */
  takeExact(call: EventOf<"call">): boolean {
    if (!this.waiting?.get(call.tool)?.length) return false;
    const text = canonical(call.args);
    return this.take(call, (permit) => permit.text === text);
  }

  /** Uses up the permit that fits best: for these arguments, for the same call in another shape, or for any. */
  takeNearest(call: EventOf<"call">, rules: ToolRules | undefined, denials: Permits): boolean {
    if (this.takeExact(call)) return true;
    // A call that was denied as it stands is not another call in a new shape.
    return (
      (!denials.takeExact(call) && this.takeAlike(call, (decided) => isReshaped(decided, call.args, rules))) ||
      this.take(call, ({ args }) => args === undefined)
    );
  }

  /** Uses up a permit whose arguments pass a test. */
  takeAlike(call: EventOf<"call">, isAlike: (permitted: Json) => boolean): boolean {
    let compared = 0;
    return this.take(
      call,
      ({ args }, position) =>
        args !== undefined && (position < MAX_COMPARED || compared++ < MAX_COMPARED) && isAlike(args),
    );
  }

  private take({ tool, agent }: EventOf<"call">, fits: (permit: Permit, position: number) => boolean): boolean {
    const permits = this.waiting?.get(tool) ?? [];
    const position = permits.findLastIndex(
      (permit, i) => (!permit.agent || !agent || permit.agent === agent) && fits(permit, i),
    );
    if (position >= 0) permits.splice(position, 1);
    return position >= 0;
  }
}

function leavesOf(value: Json, leaves = new Set<string>()): Set<string> {
  if (typeof value !== "object") leaves.add(String(value));
  else for (const inner of Object.values(value ?? {})) leavesOf(inner, leaves);
  return leaves;
}

/**
 * An app that stubs beneath its gateway may rename arguments, drop some or add its own on the way. It is still the
 * call that was decided if no argument changed its value, one side holds all the values of the other, and the gateway
 * saw every value that a rule is about.
 */
function isReshaped(decided: Json, called: Json, rules: ToolRules | undefined): boolean {
  if (!isObject(decided) || !isObject(called)) return false;
  const changed = Object.entries(decided).some(([key, value]) => {
    const other = own(called, key);
    return other !== undefined && canonical([other].flat()) !== canonical([value].flat());
  });
  if (changed) return false;
  const [seen, sent] = [leavesOf(decided), leavesOf(called)];
  const within = (some: Set<string>, all: Set<string>) => [...some].every((leaf) => all.has(leaf));
  const ruled = leavesOf(ruledValues(rules?.args ?? {}, called).map(({ value }) => value));
  return within(sent, seen) || (seen.size > 0 && within(seen, sent) && within(ruled, seen));
}

/** The keys of a tool that a person must see in order to approve a call. Any other is the app's own. */
export class NamedKeys {
  /** Squashed and from every depth, since an app may respell or move a key on its way from the model. */
  private readonly names = new Set<string>();
  /** Arguments whose keys are data, such as amounts by payee. One more key there is another value. */
  private readonly maps = new Set<string>();
  private readonly patterns: RegExp[] = [];
  /** Whether a schema or an attempt shows which arguments are the model's. */
  private isInformed = false;

  constructor(name: string, tool: Tool, trace: readonly TraceEvent[]) {
    const add = (key: string) => void this.names.add(squash(key));
    const ruled = eachRule(tool).flatMap((rule) => (rule.kind === "argument" ? [[rule.path, rule.rule] as const] : []));
    for (const path of withSiblings(Object.fromEntries(ruled)).keys()) [path, ...stepsOf(path)].forEach(add);
    this.readSchema(tool.parameters);
    for (const event of trace) {
      const namesKeys = event.type === "attempt" || (event.type === "approval" && !event.approved);
      if (!namesKeys || event.tool !== name) continue;
      this.isInformed ||= event.type === "attempt";
      // An app may repair arguments that are not JSON.
      if (typeof event.args === "string") event.args.match(/[\w-]+/g)?.forEach(add);
      else eachLeaf(event.args, () => {}, add);
    }
  }

  /** Whether a call is the approved one with nothing but the app's own keys added, such as an idempotency key. */
  onlyAdds(approved: Json, called: Json, rules: ToolRules): boolean {
    if (!isObject(approved) || !isObject(called)) return false;
    // A yes to no arguments would otherwise cover every call to a tool that nothing describes.
    if (!this.isInformed && !Object.keys(approved).length) return false;
    const ruledCount = (args: typeof called) => ruledValues(rules.args ?? {}, args).length;
    return this.extends(approved, called) && ruledCount(approved) === ruledCount(called);
  }

  private extends(approved: Json | undefined, called: Json | undefined, isMap = false): boolean {
    if (Array.isArray(approved) && Array.isArray(called))
      return approved.length === called.length && approved.every((item, i) => this.extends(item, called[i], isMap));
    if (!isObject(approved) || !isObject(called)) return approved === called;
    return Object.keys({ ...approved, ...called }).every((key) => {
      const [seen, sent] = [own(approved, key), own(called, key)];
      if (seen !== undefined || sent === undefined) return this.extends(seen, sent, isMap || this.maps.has(key));
      // `Amount` beside an approved `amount` may replace it.
      const isTwin = Object.keys(approved).some((other) => squash(other) === squash(key));
      return !(isMap || isTwin || this.names.has(squash(key)) || this.patterns.some((pattern) => pattern.test(key)));
    });
  }

  private readSchema(schema: unknown): void {
    if (typeof schema !== "object" || !schema) return;
    const { properties, patternProperties, additionalProperties, required } = object(schema);
    this.isInformed ||= isObject(properties) && (Object.keys(properties).length > 0 || !additionalProperties);
    for (const key of list(required)) this.names.add(squash(String(key)));
    for (const pattern of Object.keys(object(patternProperties))) this.patterns.push(new RegExp(pattern));
    for (const [key, property] of Object.entries(object(properties))) {
      this.names.add(squash(key));
      if (!/"(properties|\$ref)":/.test(JSON.stringify(property))) this.maps.add(key);
    }
    for (const inner of Object.values(schema)) this.readSchema(inner);
  }
}
