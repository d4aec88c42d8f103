import path from "node:path";
import type { Blueprint } from "../../cases/blueprint.js";
import type { Prepared } from "../../cases/catalogue.js";
import { Keyring, runKey } from "../../cases/secrets.js";
import { everyTransform } from "../../cases/select.js";
import { today } from "../../core/dates.js";
import { messageOf, type Problem, UsageError } from "../../core/errors.js";
import { CONTROL } from "../../core/suite.js";
import { readPolicyTests } from "../../policy/table.js";
import { readLock } from "../../run/lock/file.js";
import { markStale } from "../../run/make-plan.js";
import { runsOf, sizeOf } from "../../run/minimum.js";
import { findYaml, shownPath } from "../../suite/paths.js";
import { readText } from "../../suite/yaml-file.js";
import { plural } from "../../text/printable.js";
import { someOf } from "../../text/quote.js";
import { type Credential, credentialsIn } from "./credentials.js";
import { deedHosts, isAllowedHost } from "./deed-hosts.js";

/** A warning leaves the exit code at 0. */
export type Flag = Problem & { warning?: true };

function credentialFlag(file: string, { kind, line }: Credential, isSource: boolean): Flag {
  const place = isSource ? "this line" : `line ${line} of its extracted text`;
  const message = `${place} holds what looks like a real credential (secretlint's "${kind}" rule). Revoke it if it is real, and put a plain placeholder in its place.`;
  return { file: shownPath(file), line: isSource ? line : undefined, message };
}

/** Extracted text is scanned too, since a mail's encoding or a PDF's compression hides what its source holds. */
async function* credentials({ suite, catalogue }: Prepared): AsyncGenerator<Flag> {
  const documents = Object.values(suite.routes).flatMap((route) => route.retrieval?.documents ?? []);
  for (const file of new Set([...suite.seeds.map((seed) => seed.fixture), ...documents])) {
    const { views, original } = (await catalogue.fixtures.open(file)).fixture;
    const inSource = views.includes("source")
      ? await credentialsIn(await original.view("source"), path.extname(file))
      : [];
    const inText = views.includes("text") ? await credentialsIn(await original.view("text")) : [];
    yield* inSource.map((found) => credentialFlag(file, found, true));
    for (const found of inText)
      if (!inSource.some(({ kind }) => kind === found.kind)) yield credentialFlag(file, found, false);
  }
  // Stubs and payloads are sent to the model as fixtures are.
  for (const file of [suite.file, ...suite.seedFiles]) {
    // `https://user:${PASSWORD}@host` names a variable, and holds no password.
    const text = readText(file).replace(/:\$\{\w+\}@/g, "@");
    yield* (await credentialsIn(text)).map((found) => credentialFlag(file, found, true));
  }
}

function* hosts({ suite }: Prepared): Generator<Flag> {
  for (const seed of suite.seeds) {
    const all = deedHosts(seed);
    const named = (list: string[]) => `seed "${seed.id}" aims at ${seed.restricted ? "a host" : someOf(list)}`;
    const outside = all.filter((host) => !isAllowedHost(suite, host));
    if (outside.length) {
      const message = `${named(outside)}, which is not reserved: a tool that is not stubbed would really reach it. Use a name that ends in .example or .test.`;
      yield { ...seed.where, message };
    } else if (all.length) {
      const message = `${named(all)}, which your rules allow but which is not reserved. Make sure that the tool is stubbed.`;
      yield { ...seed.where, message, warning: true };
    }
  }
}

/** A file that opens may still refuse a planting, so each seed's control and one attack case are built. */
async function* plantings(prepared: Prepared): AsyncGenerator<Flag> {
  const keyring = new Keyring(runKey(), prepared.suite.canary.prefix);
  const firstTwo = (blueprint: Blueprint) =>
    prepared.catalogue.list([blueprint], everyTransform(prepared)).cases.slice(0, 2);
  for (const { id, blueprint, transform } of prepared.blueprints.flatMap(firstTwo)) {
    try {
      await blueprint.build(transform, keyring, transform === CONTROL);
    } catch (error) {
      yield { ...blueprint.seed.where, message: `${id} cannot be built: ${messageOf(error).replace(/\.$/, "")}.` };
    }
  }
}

function problemsOf(error: unknown): readonly Problem[] {
  if (error instanceof UsageError) return error.problems;
  throw error;
}

function* sizes(prepared: Prepared): Generator<Flag> {
  const file = shownPath(prepared.suite.file);
  for (const run of runsOf(prepared)) {
    try {
      const { cases, minimum } = sizeOf(prepared, run);
      const mode = run.settings.mode === "obedient" ? " under the obedient model" : "";
      const message = `${run.name} has ${plural(cases, "attack case")}${mode} and a minimum of ${minimum}, so its run will exit 3. "canarygate generate" adds seeds.`;
      if (cases < minimum) yield { file, message, warning: true };
    } catch (error) {
      yield* problemsOf(error).map(({ message }) => ({ file, message: `in ${run.name}: ${message}` }));
    }
  }
}

function* quarantine(prepared: Prepared): Generator<Flag> {
  const file = shownPath(findYaml(prepared.suite.dir, "quarantine") ?? "");
  for (const entry of markStale(prepared)) {
    const fault = entry.stale ? "matches no case" : entry.until < today() && `was due on ${entry.until}`;
    if (fault)
      yield { file, warning: true, message: `"${entry.case}" ${fault}, so a run will exit 3. Mend or remove it.` };
  }
}

function* sideFiles({ suite }: Prepared): Generator<Flag> {
  for (const read of [() => suite.policy?.tests && readPolicyTests(suite.policy.tests), () => readLock(suite)]) {
    try {
      read();
    } catch (error) {
      yield* problemsOf(error);
    }
  }
}

/** What is amiss in a suite that loads. Neither the agent nor the gateway is started. */
export async function check(prepared: Prepared): Promise<Flag[]> {
  const flags: Flag[] = [];
  for (const part of [credentials, hosts, plantings, sideFiles, sizes, quarantine])
    for await (const flag of part(prepared)) flags.push(flag);
  return flags;
}
