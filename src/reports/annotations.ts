// GitHub Actions workflow commands. The escapes are those of actions/toolkit, packages/core/src/command.ts.

import type { Where } from "../core/errors.js";
import { grouped } from "../core/lists.js";
import type { FinishedRun } from "../core/run.js";
import { clip, inertInLogs, plural } from "../text/printable.js";
import { someOf } from "../text/quote.js";
import { adviceText } from "./advice/advice.js";
import { findingLines, shownAdvice } from "./breach.js";
import type { Part } from "./cause-part.js";
import { caseNames, digest } from "./digest.js";
import { repositoryPath } from "./repository.js";
import { replayCommand } from "./wording.js";

/** GitHub shows this many errors, and as many warnings, for one step. */
const SHOWN = 10;

interface Annotation {
  level: "error" | "warning";
  title: string;
  message: string;
  where?: Where;
}

const data = (text: string) => inertInLogs(text).replace(/[%\r\n]/g, encodeURIComponent);
const property = (text: string) => data(text).replace(/[:,]/g, encodeURIComponent);

function command({ level, title, message, where }: Annotation): string {
  const properties = Object.entries({ file: where && repositoryPath(where.file), line: where?.line, title })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${property(String(value))}`);
  return `::${level} ${properties.join(",")}::${data(message)}\n`;
}

/** At the line of the first one's seed. */
function ofBreaches(run: FinishedRun, title: string, group: Part["breaches"], routes: string[] = []): Annotation {
  const [{ result, seed }] = group;
  const ids = [...new Set(group.map((breach) => breach.result.id))];
  const lines = [
    "Change the app: this line is only the test that found the flaw.",
    ...shownAdvice(group[0]).slice(0, 3).map(adviceText),
    ...findingLines(group[0]).slice(0, 3),
    ...(routes.length ? [`Routes: ${someOf(routes, 6)}`] : []),
    `Breached: ${someOf(routes.length ? caseNames(ids, 6) : ids, 6)}`,
    ...(group.some((breach) => breach.result.needsNoAttack) ? ["It needs no attack: the control is breached."] : []),
    `Replay: ${replayCommand(run.plan, result.id)}`,
  ];
  return {
    level: group.some(({ stopsTheLine }) => stopsTheLine) ? "error" : "warning",
    title: `canarygate: ${title}`,
    message: lines.join("\n"),
    where: seed?.where,
  };
}

/** One annotation for the failed gates, one for each notice and breached seed, and one for all leaks in the reply. */
export function renderAnnotations(run: FinishedRun): string {
  const { failedGates: failed, notices, causes } = digest(run);
  const annotations: Annotation[] = [];
  if (failed.length) {
    annotations.push({
      level: "error",
      title: `canarygate (${run.plan.mode} mode): ${plural(failed.length, "gate")} failed`,
      message: failed.map((gate) => `${gate.id}: ${clip(gate.detail, 800)}`).join("\n"),
    });
  }
  for (const { id, detail } of notices)
    annotations.push({ level: "warning", title: `canarygate: ${id}`, message: detail });
  const parts = causes.flatMap((cause) => cause.parts);
  const ids = new Set(parts.filter(({ inReply }) => !inReply).flatMap((part) => part.ids));
  const others = [...ids].flatMap((id) => digest(run).breaches.get(id) ?? []);
  for (const group of grouped(others, (breach) => breach.seed?.id ?? "").values()) {
    const [{ result, seed }] = group;
    annotations.push(ofBreaches(run, `${seed?.id ?? result.id} is breached`, group));
  }
  for (const { name, ids, breaches, routes } of parts.filter(({ inReply }) => inReply))
    annotations.push(ofBreaches(run, `${name}, ${plural(ids.length, "case")}`, breaches, routes));
  return [...grouped(annotations, ({ level }) => level).values()]
    .flatMap((group) => group.slice(0, SHOWN))
    .map(command)
    .join("");
}
