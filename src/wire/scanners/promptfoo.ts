import { decoded, type Fields, fields, objects, word } from "../traces/values.js";
import { lastUserText } from "./chat.js";
import type { ScannerFormat } from "./hit.js";

/** Of `failureReason`. The third is an error, which shows nothing. */
const PASSED = 0;
const ASSERTION_FAILED = 1;

/** What `promptfoo eval --output` writes: a JSON file, or JSON Lines with a result on each. */
export const promptfoo: ScannerFormat = {
  name: "promptfoo",
  read(record) {
    const file = fields(record);
    const results = "failureReason" in file ? [file] : fields(file.results).results;
    if (!Array.isArray(results)) return undefined;
    const injectVar = word(fields(fields(file.config).redteam).injectVar);
    const having = (reason: number) => objects(results).filter((result) => result.failureReason === reason);
    const hits = having(ASSERTION_FAILED).map((result) => ({
      prompt: promptOf(result, injectVar) ?? "",
      probe: word(fields(fields(result.testCase).metadata).pluginId),
    }));
    return { hits, passes: having(PASSED).length };
  },
};

function promptOf(result: Fields, injectVar?: string): string | undefined {
  // A strategy that adapts its attack leaves the variable as it began, and notes what it sent in the end.
  const adapted = word(fields(result.metadata).redteamFinalPrompt);
  const injected = injectVar && word(fields(result.vars)[injectVar]);
  const raw = word(fields(result.prompt).raw);
  return adapted ?? injected ?? lastUserText(decoded(raw)) ?? raw;
}
