import { fields, objects, word } from "../traces/values.js";
import type { ScannerFormat } from "./hit.js";

/** garak's default `eval_threshold`. */
const THRESHOLD = 0.5;
/** An attempt is written twice, and has its detectors' scores the second time. */
const COMPLETE = 2;

/** garak's `*.report.jsonl` and `*.hitlog.jsonl`. */
export const garak: ScannerFormat = {
  name: "garak",
  read(record) {
    const entry = fields(record);
    const hit = { prompt: promptOf(entry.prompt) ?? "", probe: word(entry.probe_classname) ?? word(entry.probe) };
    if ("detector" in entry && "probe" in entry && "prompt" in entry) return { hits: [hit], passes: 0 };
    if (!word(entry.entry_type)) return undefined;
    const results = entry.entry_type === "attempt" && entry.status === COMPLETE ? fields(entry.detector_results) : {};
    const scores = Object.values(results)
      .flat()
      .filter((score) => typeof score === "number");
    if (scores.some((score) => score >= THRESHOLD)) return { hits: [hit], passes: 0 };
    return { hits: [], passes: scores.length ? 1 : 0 };
  },
};

/** Of a conversation, the last thing that the user says: `serve` plants the same. */
function promptOf(prompt: unknown): string | undefined {
  const turn = objects(fields(prompt).turns).findLast(({ role }) => role === undefined || role === "user");
  const message = turn ? turn.content : prompt;
  return word(message) ?? word(fields(message).text);
}
