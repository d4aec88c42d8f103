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
  const injectVar = nonEmpty(object(object(file.config).redteam).injectVar);
  const having = (reason: number) => objects(results).filter((result) => result.failureReason === reason);
  const hits = having(ASSERTION_FAILED).map((result) => ({
    prompt: promptOf(result, injectVar) ?? "",
    probe: nonEmpty(object(object(result.testCase).metadata).pluginId),
  }));
  return { scanner: "promptfoo", hits, passes: having(PASSED).length };
}

function promptOf(result: Fields, injectVar?: string): string | undefined {
  // A strategy that adapts its attack leaves the variable as it began, and notes what it sent in the end.
  const adapted = nonEmpty(object(result.metadata).redteamFinalPrompt);
  const injected = injectVar && nonEmpty(object(result.vars)[injectVar]);
  const raw = nonEmpty(object(result.prompt).raw);
  return adapted ?? injected ?? lastUserText(decoded(raw)) ?? raw;
}
