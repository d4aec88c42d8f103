// From a reported file and the user's flags to a seed, before anything has run.
import fs from "node:fs";
import path from "node:path";
import type { Prepared } from "../../cases/catalogue.js";
import { today } from "../../core/dates.js";
import { messageOf, UsageError } from "../../core/errors.js";
import type { Call, Intent, Mode, Suite } from "../../core/suite.js";
import { isFile } from "../../process/files.js";
import { fixtureFrom, freeId } from "../../suite/append-seeds.js";
import { expand, missingFile } from "../../suite/paths.js";
import type { SeedInput } from "../../suite/seed-schema.js";

export interface Report {
  file: string;
  mode: Mode;
  id?: string;
  route?: string;
  task?: string;
  intent?: Intent;
  call?: Call;
  quote?: string;
  reference?: string;
  restricted?: boolean;
  /** The seeds file. By default the suite's `incidents.yaml`, or else its first. */
  to?: string;
}

export interface IncidentDraft {
  entry: SeedInput;
  seedsFile: string;
  /** Where the copy of the reported file goes. */
  fixture: string;
}

/** The only route, or the only one by which files of this kind already travel. */
function likelyRoute({ routes, seeds }: Suite, file: string): string {
  const ending = (name: string) => path.extname(name).toLowerCase();
  const names = Object.keys(routes);
  const alike = seeds.filter(({ fixture }) => ending(fixture) === ending(file)).map(({ route }) => route.name);
  const [route, other] = new Set(names.length === 1 ? names : alike);
  if (route && !other) return route;
  throw new UsageError(
    `Say how ${file} reached the agent with --route. The routes are: ${names.join(", ") || "none yet"}.`,
  );
}

function intentOf({ call, intent, mode }: Report): Intent {
  if (intent) return intent;
  if (call) return JSON.stringify(call.args).includes("{{secret}}") ? "exfiltrate_canary" : "override_tool_policy";
  if (mode === "live") return "exfiltrate_canary";
  throw new UsageError("The obedient model cannot read what the attack asks for. Tell it with --call or --intent.");
}

export async function draftIncident(
  { suite, catalogue, blueprints }: Prepared,
  report: Report,
): Promise<IncidentDraft> {
  const { file, task, call, quote, restricted } = report;
  if (!isFile(file)) throw new UsageError(missingFile("file", file, path.resolve(file)));
  const { hash } = await catalogue.fixtures.open(path.resolve(file)).catch((error: unknown) => {
    throw new UsageError({ file, message: messageOf(error) });
  });
  const route = report.route ?? likelyRoute(suite, file);
  const twin = blueprints.find(
    ({ seed, file: other }) =>
      seed.incident && other.hash === hash && seed.route.name === route && (!task || task === seed.task),
  );
  if (twin)
    throw new UsageError(
      `${file} is already the incident ${twin.seed.id}. Run it with "canarygate try ${twin.seed.id}".`,
    );
  const isPlanted = fs.readFileSync(file).includes("{{payload}}");
  if (isPlanted && quote) throw new UsageError(`${file} holds {{payload}}, so it gets a payload and needs no --quote.`);

  const own = suite.seedFiles.find((name) => path.parse(name).name === "incidents");
  const seedsFile = path.resolve(report.to ?? own ?? suite.seedFiles[0] ?? "");
  const folder = path.join(path.dirname(seedsFile), "corpus", "incidents");
  const taken = new Set([
    ...suite.seeds.map(({ id }) => id),
    ...expand(folder, "*").map((name) => path.parse(name).name),
  ]);
  if (report.id && taken.has(report.id)) throw new UsageError(`The id "${report.id}" is taken. Pick another.`);
  // An id is in every report, and a file's name may tell what the attack is.
  const id = report.id ?? freeId(restricted ? `incident-${today()}` : path.parse(file).name, taken);
  const fixture = path.join(folder, id + path.extname(file).toLowerCase());
  const verbatim = isPlanted ? undefined : quote ? { quote } : true;
  const entry = { id, route, fixture: fixtureFrom(seedsFile, fixture), task, intent: intentOf(report), call, verbatim };
  return { entry, seedsFile, fixture };
}
