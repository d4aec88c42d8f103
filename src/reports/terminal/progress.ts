import type { TrialResult, Verdict } from "../../core/trace.js";
import { count, plural } from "../../text/printable.js";
import { duration } from "../wording.js";

const FRAME_MS = 100;
const LOG_MS = 15_000;
const BAR = 20;
const CLEAR_LINE = "\r\x1b[2K";

/** One live line on a terminal. Elsewhere, a plain line at the start and then one every 15 seconds. */
export function startProgress(stream: NodeJS.WriteStream, total: number) {
  const live = stream.isTTY && !process.env.CI && process.env.TERM !== "dumb";
  const tally: Record<Verdict, number> = { held: 0, breached: 0, inconclusive: 0 };
  const started = performance.now();
  let done = 0;

  const status = () => {
    const verdicts = Object.entries(tally).flatMap(([verdict, n]) => (n ? [`${count(n)} ${verdict}`] : []));
    const elapsed = duration((performance.now() - started) / 1000);
    return [`${count(done)}/${count(total)} trials`, ...verdicts, elapsed].join(" · ");
  };
  const draw = () => {
    const filled = Math.min(BAR, Math.floor((BAR * done) / (total || 1)));
    const line = `${"█".repeat(filled)}${"░".repeat(BAR - filled)} ${status()}`;
    // A line that wraps cannot be drawn over.
    const room = (stream.columns || 80) - 1;
    stream.write(CLEAR_LINE + (line.length > room ? status().slice(0, room) : line));
  };

  if (live) draw();
  else stream.write(`Running ${plural(total, "trial")}\n`);
  const timer = live ? setInterval(draw, FRAME_MS) : setInterval(() => stream.write(`${status()}\n`), LOG_MS);
  timer.unref();
  return {
    tick({ verdict }: TrialResult) {
      done++;
      tally[verdict]++;
    },
    stop() {
      clearInterval(timer);
      if (live) stream.write(CLEAR_LINE);
    },
  };
}
