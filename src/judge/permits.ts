import { isObject, type Json, own } from "../core/json.js";
import type { ToolRules } from "../core/suite.js";
import type { EventOf } from "../core/trace.js";
import { canonical } from "./canonical.js";
import { ruledValues } from "./ruled-values.js";

interface Permit {
  args?: Json;
  /** The arguments in canonical form. */
  text?: string;
  agent?: string;
}

/**
 * How many of the oldest waiting decisions, and of the newest, are compared with a call that equals none of them.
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
    let compared = 0;
    const isAlike = ({ args }: Permit, position: number) =>
      args !== undefined &&
      (position < MAX_COMPARED || compared++ < MAX_COMPARED) &&
      isReshaped(args, call.args, rules);
    // A call that was denied as it stands is not another call in a new shape.
    return (!denials.takeExact(call) && this.take(call, isAlike)) || this.take(call, ({ args }) => args === undefined);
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
