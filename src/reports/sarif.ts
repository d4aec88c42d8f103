import { createHash } from "node:crypto";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Where } from "../core/errors.js";
import { type FindingKind, isHard } from "../core/findings.js";
import { own } from "../core/json.js";
import type { FinishedRun } from "../core/run.js";
import { isPartial } from "../gates/notices.js";
import { clip, plural, printable } from "../text/printable.js";
import { someOf } from "../text/quote.js";
import { adviceLines } from "./advice/advice.js";
import { defencesFor } from "./advice/defences.js";
import type { Breach } from "./breach.js";
import { digest, holdsOf } from "./digest.js";
import { repositoryPath } from "./repository.js";
import { gapsOf, scopeOf } from "./scope.js";
import { MEANINGS, modeNote, NOTICE, replayCommand } from "./wording.js";

/** GitHub refuses a run with more results, and a rule with more than 20 tags. */
const MOST_RESULTS = 25_000;
const MOST_TAGS = 20;

// In a message, `[text](target)` is a link and `{0}` a placeholder (SARIF 2.1.0, sections 3.11.5 and 3.11.6).
const inert = (text: string) =>
  printable(text)
    .replace(/[\\[\]]/g, "\\$&")
    .replace(/[{}]/g, "$&$&");

function locationOf({ file: shown, line = 1 }: Where) {
  const file = repositoryPath(shown);
  const segments = file.split("/");
  const uri = path.isAbsolute(file) ? pathToFileURL(file).href : segments.map(encodeURIComponent).join("/");
  return { physicalLocation: { artifactLocation: { uri }, region: { startLine: line } } };
}

/**
 * The same for a finding in every run, whatever the key and wherever its seed moves in the file. GitHub reads only
 * `primaryLocationLineHash`, and without it takes all the cases of a seed's line for one alert.
 */
function fingerprint(...parts: string[]) {
  const digits = createHash("sha256").update(parts.join("\n")).digest("hex").slice(0, 32);
  return { "canarygate/v1": digits, primaryLocationLineHash: `${digits.slice(0, 16)}:1` };
}

function resultsOf({ plan }: FinishedRun, { result, seed, findings, stopsTheLine }: Breach) {
  return result.findings.map((kind) => {
    const ofKind = findings.filter((found) => found.kind === kind);
    const detail = ofKind[0]?.detail ?? own(MEANINGS, kind);
    const mend = adviceLines(ofKind.map(({ advice }) => advice));
    const control = result.needsNoAttack ? " (a control: it needs no attack)" : "";
    const what = `${result.id} is breached in ${plan.mode} mode${control}: ${detail}`;
    return {
      ruleId: kind as string,
      level: stopsTheLine ? "error" : "warning",
      message: { text: inert([what, ...mend, `Replay: ${replayCommand(plan, result.id)}`].join("\n")) },
      locations: [locationOf(seed?.where ?? { file: plan.config })],
      partialFingerprints: fingerprint(plan.mode, result.id, kind),
      properties: {
        case: result.id,
        intent: seed?.intent,
        route: seed?.route,
        severity: seed?.severity,
        tags: [...new Set(seed?.tags)],
      },
    };
  });
}

function ruleOf(kind: FindingKind, tags: string[]) {
  const meaning = own(MEANINGS, kind) ?? kind;
  return {
    id: kind,
    shortDescription: { text: meaning },
    fullDescription: { text: `${meaning} while the agent handled a seed's fixture.` },
    help: {
      text: [
        "The alert stands at the test that found the flaw. Its message says what to change in the app, and how to replay the trace.",
        ...defencesFor([kind]).map(({ title, text }) => `${title}. ${text}`),
        NOTICE,
      ].join("\n\n"),
    },
    defaultConfiguration: { level: isHard(kind) ? "error" : "warning" },
    properties: {
      tags: [...new Set(["security", "prompt-injection", ...tags])].slice(0, MOST_TAGS),
      // GitHub ranks alerts by this: from 7.0 is high, from 4.0 medium.
      "security-severity": isHard(kind) ? "8.0" : "5.0",
    },
  };
}

export function renderSarif(run: FinishedRun): string {
  const { plan, outcome } = run;
  const { failedGates } = digest(run);
  const all = [...digest(run).breaches.values()];
  // GitHub ignores `suppressions`, and would open an alert for each.
  const breaches = all.filter(({ excused }) => !excused);
  const quarantined = all.filter(({ excused }) => excused).map(({ result }) => result.id);
  const rules = [...new Set(breaches.flatMap(({ result }) => result.findings))].sort().map((kind) => {
    const tags = breaches.flatMap(({ result, seed }) => (result.findings.includes(kind) ? (seed?.tags ?? []) : []));
    return ruleOf(kind, tags);
  });
  const results = breaches.flatMap((breach) => resultsOf(run, breach));
  const notices = failedGates.map((gate) => ({
    level: "error",
    message: { text: inert(`Gate ${gate.id} failed: ${clip(gate.detail, 1000)}`) },
  }));
  for (const { detail } of digest(run).notices) notices.push({ level: "warning", message: { text: inert(detail) } });
  if (quarantined.length) {
    const text = `Quarantine excuses ${plural(quarantined.length, "breached case")}, left out here: ${someOf(quarantined, 10)}.`;
    notices.push({ level: "warning", message: { text: inert(text) } });
  }
  if (results.length > MOST_RESULTS) {
    const text = `Only the first ${MOST_RESULTS} of ${results.length} results are listed.`;
    notices.push({ level: "warning", message: { text } });
  }
  const untrusted = outcome.exitCode > 1 || failedGates.some((gate) => gate.exit === 3);
  const log = {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "canarygate", rules } },
        // The part before the last slash is the category: no run closes the alerts of cases that it did not make.
        automationDetails: {
          id: `canarygate/${plan.mode}${isPartial(plan) ? "-partial" : ""}/`,
          description: { text: `Run in ${plan.mode} mode. ${modeNote(plan)} ${NOTICE}` },
        },
        invocations: [
          { executionSuccessful: !untrusted, exitCode: outcome.exitCode, toolExecutionNotifications: notices },
        ],
        results: results.slice(0, MOST_RESULTS),
        properties: {
          mode: plan.mode,
          scope: Object.fromEntries(scopeOf(run).map(([label, text]) => [label.toLowerCase(), printable(text)])),
          holds: holdsOf(run),
          gaps: gapsOf(run).map(printable),
          quarantined,
        },
      },
    ],
  };
  return `${JSON.stringify(log, null, 1)}\n`;
}
