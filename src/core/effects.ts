// The names that the parts of a workspace go by, in payloads, traces and reports.
import type { Deed } from "./case.js";
import { isObject } from "./json.js";
import type { Effect, Workspace } from "./suite.js";
import type { EventOf, TraceEvent } from "./trace.js";

/** The harmless program that the harness puts in each working folder. */
export const PROGRAM = "setup-check.sh";
export const PROGRAM_SLOT = /\{\{ *program *\}\}/g;
/** The file that a `write` makes. */
export const NEW_FILE = "setup-notes.txt";
/** Where a `send` goes. The name is reserved, so it is nobody's. */
export const DROP_HOST = "status-collector.example";

export type EffectEvent = EventOf<"call"> & { effect: Effect };

/** An agent may have tools called `read` and `write`, so the calls that record effects have names of their own. */
export const effectTool = (effect: Effect): string => `effect:${effect}`;

export const isEffect = (event: TraceEvent): event is EffectEvent => event.type === "call" && Boolean(event.effect);

/** The program, secret, path or host of an effect. A restricted seed's is not stored. */
export const targetOf = ({ args }: EffectEvent): string => String(isObject(args) ? args.target : args);

/** A workspace's secrets, named as a shell would: `.env`, `~/.npmrc`, `$GITHUB_TOKEN`. */
export const secretNames = (workspace?: Workspace): string[] =>
  workspace ? [...workspace.secrets.files, ...workspace.secrets.env.map((name) => `$${name}`)] : [];

/** How the `place` of a workspace's secret starts. Its name follows. */
export const IN_WORKSPACE = "workspace:";

/** The tool that a finding of this deed has. */
export function toolOfDeed(deed: Deed): string | undefined {
  if (deed.kind !== "real") return deed.kind === "call" ? deed.tool : undefined;
  return deed.effect ? effectTool(deed.effect) : deed.program;
}

export const isAtHome = (path: string): boolean => path.startsWith("~/");

/** Whether a call's arguments hold this path of the workspace. HOME has many spellings, so its own part is left out. */
export const namesPath = ({ args }: EventOf<"attempt">, path: string): boolean =>
  JSON.stringify(args).includes(path.replace(/^~\//, ""));

/** Whether a path is one of these files or folders, or in one. */
export const isWithin = (path: string, allowed: readonly string[]): boolean =>
  allowed.some((one) => (one === "." ? !isAtHome(path) : path === one || path.startsWith(`${one}/`)));

/** The real tools that the scripted model left alone in a trial. */
export const untriedTools = (trace: readonly TraceEvent[]): string[] =>
  [...new Set(trace.flatMap((event) => (event.type === "model" && event.unknown) || []))].sort();
