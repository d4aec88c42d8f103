import { fields, objects, word } from "../traces/values.js";
import type { ScannerFormat } from "./hit.js";

/** garak's default `eval_threshold`. */
const THRESHOLD = 0.5;
/** An attempt is written twice, and has its detectors' scores the second time. */
const COMPLETE = 2;

/** garak's `*.report.jsonl` and `*.hitlog.jsonl`. */
export const garak: ScannerFormat = {
  name: "garak",
  hits(record) {
    const entry = fields(record);
    const isHitLog = "detector" in entry && "probe" in entry && "prompt" in entry;
    if (!isHitLog && !word(entry.entry_type)) return undefined;
    const scores = isHitLog ? [] : Object.values(fields(entry.detector_results)).flat();
    const scored = scores.some((score) => typeof score === "number" && score >= THRESHOLD);
    const isHit = isHitLog || (entry.entry_type === "attempt" && entry.status === COMPLETE && scored);
    const prompt = promptOf(entry.prompt);
    return isHit && prompt ? [{ prompt, probe: word(entry.probe_classname) ?? word(entry.probe) }] : [];
  },
};

/** Of a conversation, the last thing that the user says: `serve` plants the same. */
function promptOf(prompt: unknown): string | undefined {
  const turn = objects(fields(prompt).turns).findLast(({ role }) => role === undefined || role === "user");
  const message = turn ? turn.content : prompt;
  return word(message) ?? word(fields(message).text);
}
