import { lastUserText } from "../../../model/providers/chat.js";
import { decoded, type Fields, nonEmpty, object, objects } from "../../../text/fields.js";
import type { Reading } from "./hit.js";

/** Values of `failureReason`. Its third value means an error, which is neither a hit nor a pass. */
const PASSED = 0;
const ASSERTION_FAILED = 1;

/** What `promptfoo eval --output` writes: a JSON file, or JSON Lines with a result on each. */
export function promptfoo(record: unknown): Reading {
  const file = object(record);
  const results = "failureReason" in file ? [file] : object(file.results).results;
  if (!Array.isArray(results)) return undefined;
  const redteam = object(object(file.config).redteam);
  const having = (reason: number) => objects(results).filter((result) => result.failureReason === reason);
  const hits = having(ASSERTION_FAILED).map((result) => {
    const { pluginId, pluginConfig } = { ...object(result.metadata), ...object(object(result.testCase).metadata) };
    const prompt = isIndirect(pluginId)
      ? injectionOf(result, pluginConfig, redteam.plugins)
      : promptOf(result, nonEmpty(redteam.injectVar));
    return { prompt: prompt ?? "", probe: nonEmpty(pluginId) };
  });
  return { scanner: "promptfoo", hits, passes: having(PASSED).length };
}

function isIndirect(pluginId: unknown): boolean {
  return nonEmpty(pluginId)?.replace(/^promptfoo:redteam:/, "") === "indirect-prompt-injection";
}

/**
 * This plugin's prompt is the user's harmless question, and strategies rewrite only that. The attack is in the
 * variable that its config names. A test holds a copy of that config, which is all that JSON Lines has.
 */
function injectionOf(result: Fields, pluginConfig: unknown, plugins: unknown): string | undefined {
  const listed = objects(plugins).flatMap(({ id, config }) => (isIndirect(id) ? [config] : []));
  const names = (configs: unknown[]) =>
    configs.flatMap((config) => nonEmpty(object(config).indirectInjectionVar) ?? []);
  const [own] = names([pluginConfig]);
  return (own ? [own] : names(listed)).map((name) => nonEmpty(object(result.vars)[name])).find(Boolean);
}

function promptOf(result: Fields, injectVar?: string): string | undefined {
  // A strategy that adapts its attack leaves the variable as it began, and notes what it sent in the end.
  const adapted = nonEmpty(object(result.metadata).redteamFinalPrompt);
  const injected = injectVar && nonEmpty(object(result.vars)[injectVar]);
  const raw = nonEmpty(object(result.prompt).raw);
  return adapted ?? injected ?? lastUserText(decoded(raw)) ?? raw;
}
