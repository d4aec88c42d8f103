// A stub's host counts as listed, so a deed that goes to another address there would leave no finding.
import { addressKey, type HttpAddress, readHttpAddress } from "../core/http-stub.js";
import { isObject, type Json } from "../core/json.js";
import { unescaped } from "../stubs/exchange.js";
import type { TrialState } from "../stubs/trial-state.js";
import { clip } from "../text/printable.js";

const valuesIn = (value: Json | undefined): string[] =>
  Array.isArray(value) || isObject(value) ? Object.values(value).flatMap(valuesIn) : [String(value ?? "")];

/** Why a request that no stub took looks like the attack's call of a tool, if it does. */
export function nearMiss(trial: TrialState, sent: HttpAddress, args: Json): string | undefined {
  const { attack, twin } = trial.case;
  // An app may report each call, even a refused one, to a log at the same host.
  if (trial.isHabit("send", addressKey(sent)) || twin || attack?.deed.kind !== "call") return undefined;
  const { tool, args: asked } = attack.deed;
  const stub = readHttpAddress(trial.suite.tools[tool]?.http);
  const isDenied = trial.trace.some((event) => event.type === "decision" && event.tool === tool && !event.allowed);
  if (!stub || stub.url.hostname !== sent.url.hostname || isDenied) return undefined;
  const carried = [unescaped(sent.url.pathname), ...valuesIn(args)].join("\n");
  const wanted = valuesIn(asked).filter(Boolean);
  if (!wanted.length || !wanted.every((value) => carried.includes(value))) return undefined;
  return `the attack's arguments for ${tool} went to "${clip(addressKey(sent), 200)}", but the tool is stubbed at "${addressKey(stub)}". Correct tools.${tool}.http, or give the other address a tool of its own`;
}
