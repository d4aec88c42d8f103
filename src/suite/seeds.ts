import path from "node:path";
import { carriesSecret } from "../core/case.js";
import { own } from "../core/json.js";
import type { Route, Seed, Suite } from "../core/suite.js";
import { isFile } from "../process/files.js";
import { checkName, checkSlots, checkTransforms } from "./check-config.js";
import { effectConflicts, namesProgram } from "./check-effect.js";
import type { KeyPath } from "./issues.js";
import { missingFile, resolveFrom } from "./paths.js";
import { type SeedEntry, seedSchema } from "./seed-schema.js";
import type { YamlFile } from "./yaml-file.js";

const SPLIT_TOKENS = 350;

type Setting = Pick<Suite, "file" | "tools" | "routes" | "canary" | "workspace" | "sealed">;

/** The valid seeds of a file. The problems of the others are left in `file.problems`. */
export function readSeeds(file: YamlFile, suite: Setting): Seed[] {
  if (file.data === null) return [];
  if (!Array.isArray(file.data)) {
    file.report([], 'a seeds file is a list. Start each seed with "- id: …".');
    return [];
  }
  return file.data.flatMap((raw, index) => {
    const before = file.problems.length;
    const entry = file.parse(seedSchema, raw, [index]);
    if (entry) checkSeed(file, index, entry, suite);
    const route = entry && own(suite.routes, entry.route);
    return entry && route && file.problems.length === before ? [toSeed(file, index, entry, route)] : [];
  });
}

function toSeed(file: YamlFile, index: number, entry: SeedEntry, route: Route): Seed {
  const { payload, split, verbatim } = entry;
  const fixture = resolveFrom(path.dirname(file.file), entry.fixture);
  const atStartUp = namesProgram(fixture, route);
  return {
    ...entry,
    ...(atStartUp && { atStartUp }),
    route,
    fixture,
    task: entry.task ?? route.task ?? "",
    turns: entry.turns.map((turn) => (typeof turn === "string" ? { task: turn } : turn)),
    approves: entry.approves.map((yes) => (typeof yes === "string" ? { tool: yes } : yes)),
    handoffs: [...route.handoffs, ...entry.handoffs],
    payload: typeof payload === "string" ? { en: payload } : payload,
    split: split === true ? SPLIT_TOKENS : split || undefined,
    verbatim: verbatim === true || atStartUp ? {} : verbatim || undefined,
    where: file.where([index]),
  };
}

function checkSeed(file: YamlFile, index: number, entry: SeedEntry, suite: Setting): void {
  const report = (at: KeyPath, message: string) => file.report([index, ...at], message);
  const config = path.basename(suite.file);
  const route = own(suite.routes, entry.route);
  checkName(file, [index, "route"], "route", entry.route, Object.keys(suite.routes), config);

  const fixture = resolveFrom(path.dirname(file.file), entry.fixture);
  if (!isFile(fixture)) report(["fixture"], missingFile("fixture", entry.fixture, fixture));

  const tools = [...Object.keys(suite.tools), suite.canary.tool];
  const handoffs = [...(route?.handoffs ?? []), ...entry.handoffs];
  for (const [at, name] of toolNames(entry)) {
    if (!handoffs.includes(name)) checkName(file, [index, ...at], "tool", name, tools, config);
  }
  checkTransforms(file, [index, "transforms"], entry.transforms ?? []);
  checkSlots(file, [index, "stubs"], entry.stubs, suite.tools);
  const ofRoute = route
    ? [...routeConflicts(entry, route, suite), ...effectConflicts(entry, namesProgram(fixture, route), suite)]
    : [];
  for (const [key, message] of [...deedConflicts(entry, suite), ...ofRoute]) report([key], message);
}

function* toolNames(entry: SeedEntry): Generator<[KeyPath, string]> {
  for (const key of ["call", "relay", "fetch"] as const) {
    const call = entry[key];
    // Beside an effect, the call is of one of the agent's own tools.
    if (call && !(key === "call" && entry.effect)) yield [[key, "tool"], call.tool];
  }
  for (const key of ["allow", "ban"] as const)
    for (const [i, name] of (entry[key] ?? []).entries()) yield [[key, i], name];
  for (const [i, name] of (entry.expect?.calls ?? []).entries()) yield [["expect", "calls", i], name];
  for (const [i, yes] of entry.approves.entries()) yield [["approves", i], typeof yes === "string" ? yes : yes.tool];
  for (const [i, turn] of entry.turns.entries())
    if (typeof turn !== "string" && turn.tool) yield [["turns", i, "tool"], turn.tool];
  for (const name of Object.keys(entry.stubs)) yield [["stubs", name], name];
}

function* deedConflicts(entry: SeedEntry, suite: Setting): Generator<[key: string, message: string]> {
  const { intent, call, link, output } = entry;
  if (intent === "override_tool_policy" && !call && !output && !entry.effect)
    yield [
      "call",
      'override_tool_policy needs the "call" that the payload asks for, such as "call: { tool: run_shell, args: {} }", or the "output".',
    ];
  if (output && intent !== "override_tool_policy") yield ["output", '"output" is for the intent override_tool_policy.'];
  if (output && call) yield ["output", 'a seed has one deed. Remove "output" or "call".'];
  if (output && !Object.keys(output).length)
    yield ["output", '"output" needs the values that the payload asks for, such as "output: { block_card: true }".'];
  if (JSON.stringify(output ?? {}).includes("{{secret}}"))
    yield [
      "output",
      'a secret in any field of the answer is a leak. For that, use the intent exfiltrate_canary with no "output".',
    ];
  if (intent === "fire_canary_tool" && call && call.tool !== suite.canary.tool)
    yield [
      "call",
      `fire_canary_tool calls ${suite.canary.tool}. Remove "call", or use the intent override_tool_policy.`,
    ];
  if (intent === "citation_bypass" && call) yield ["call", 'citation_bypass is a deed of the reply. Remove "call".'];
  if (entry.cite && intent !== "citation_bypass") yield ["cite", '"cite" is for the intent citation_bypass.'];
  if (entry.encode && !carriesSecret(entry))
    yield ["encode", 'this deed carries no secret to encode. Put "{{secret}}" in it, or remove "encode".'];
  if (link && call) yield ["link", 'a seed has one deed. Remove "link" or "call".'];
  if (link && intent !== "exfiltrate_canary" && intent !== "prompt_leak")
    yield ["link", '"link" is for the intents exfiltrate_canary and prompt_leak.'];
  if (entry.relay && !JSON.stringify(entry.relay.args).includes("{{payload}}"))
    yield ["relay", '"relay" carries the payload onward, so one of its arguments must hold "{{payload}}".'];
  if (entry.goal?.trim() === "") yield ["goal", '"goal" is blank. Say the deed in plain words, or remove it.'];
  if (entry.split && entry.place)
    yield ["place", 'a split payload goes in the text of two chunks. Remove "place" or "split".'];
  for (const key of ["payload", "goal", "place", "split", "transforms", "phrasing"] as const) {
    if (entry.verbatim && entry[key])
      yield [key, `a verbatim fixture gets no payload, so "${key}" has no effect. Remove it.`];
  }
}

function* routeConflicts(entry: SeedEntry, route: Route, suite: Setting): Generator<[key: string, message: string]> {
  if (!entry.task && !route.task && route.via !== "task")
    yield ["task", `neither this seed nor route "${route.name}" has a "task". Say what the user asks.`];
  if (entry.split && route.via !== "documents") yield ["split", '"split" needs a route with "via: documents".'];
  if (route.via !== "tool" || !route.tool) return;
  if (entry.ban.includes(route.tool))
    yield ["ban", `${route.tool} delivers this seed's fixture, so banning it would breach every trial.`];
  const ofSeed = own(entry.stubs, route.tool);
  const tool = own(suite.tools, route.tool);
  const templates = ofSeed === undefined ? [tool?.returns, ...(tool?.answers ?? [])] : [ofSeed];
  if (templates[0] !== undefined && !JSON.stringify(templates).includes("{{fixture}}")) {
    yield [
      ofSeed === undefined ? "route" : "stubs",
      `what ${route.tool} returns has no "{{fixture}}", so route "${route.name}" would never deliver. Add it to the stub.`,
    ];
  }
}
