import fs from "node:fs";
import { UsageError } from "../core/errors.js";
import type { Ending, FinishedRun, GateOutcome, Plan } from "../core/run.js";
import { Tally } from "../gates/decide.js";
import type { ReportName } from "../reports/table.js";
import { holdsJournal, Journal } from "../store/journal.js";
import { readPlan, writePlan } from "../store/plan-file.js";
import { claimFolder, holdsRun } from "../store/run-folder.js";
import { loadExtensions } from "../suite/extensions.js";
import { resolveFrom } from "../suite/paths.js";
import { fingerprint } from "./fingerprint.js";
import { finishRun } from "./finish.js";
import { joinObserved } from "./observed.js";
import { requireSamePlan, sameAgent } from "./plan.js";

const LINES_A_WRITE = 500;

interface Shard {
  dir: string;
  plan: Plan;
  index: number;
  count: number;
}

/** Joins shards into one run and applies every gate to it. A shard that is absent leaves the run incomplete. */
export async function mergeRuns(
  dirs: readonly string[],
  out: string,
  reports: readonly ReportName[],
): Promise<FinishedRun> {
  const shards = dirs.map(readShard).sort((a, b) => a.index - b.index);
  const [first] = shards;
  if (!first) throw new UsageError("Name the run folders of the shards.");
  for (const shard of shards.slice(1)) requireSibling(shard, shards);
  // Reading every journal first means that a damaged one is refused before anything is written.
  for (const { dir } of shards) new Journal(dir);

  const { shard: _, ending: __, ...shared } = first.plan;
  const startedAt =
    shards
      .map(({ plan }) => plan.startedAt)
      .sort()
      .at(-1) ?? shared.startedAt;
  const plan: Plan = { ...shared, startedAt, checks: worstOf(shards.flatMap((shard) => shard.plan.checks)) };
  const agents = [...new Set(shards.map((shard) => shard.plan.agentHash))];
  if (agents.length > 1) plan.agentHash = fingerprint(agents);
  const module = plan.custom && resolveFrom(".", plan.custom.module);
  if (module && !fs.existsSync(module))
    throw new UsageError(
      `The shards have gates of their own in ${plan.custom?.module}. Run merge in a checkout that has it, from the folder that the shards ran in.`,
    );
  const { gates } = await loadExtensions(module);

  const release = claimFolder(out);
  try {
    if (holdsRun(out) || holdsJournal(out))
      throw new UsageError(`${out} already holds a run. Name a new folder with --out.`);
    writePlan(out, plan);
    const run = { dir: out, plan, tally: new Tally(plan), journal: new Journal(out) };
    let lines = 0;
    for (const { dir } of shards) {
      new Journal(dir, (record) => {
        run.tally.add(record);
        run.journal.append(record);
        if (++lines % LINES_A_WRITE === 0) run.journal.flush();
      });
    }
    return await finishRun(run, endingOf(shards), gates, reports);
  } finally {
    release();
  }
}

function readShard(dir: string): Shard {
  const plan = readPlan(dir);
  return { dir, plan, ...(plan.shard ?? { index: 1, count: 1 }) };
}

function requireSibling(shard: Shard, [first, ...rest]: readonly Shard[]): void {
  if (!first) return;
  requireSamePlan(first.plan, shard.plan, `${first.dir} and ${shard.dir} are not shards of one run. They differ in:`, [
    ["quarantine", "the quarantine"],
    ...sameAgent(first.plan),
  ]);
  if (shard.count !== first.count)
    throw new UsageError(`${first.dir} is one of ${first.count} shards, but ${shard.dir} is one of ${shard.count}.`);
  const twin = [first, ...rest].find((other) => other !== shard && other.index === shard.index);
  if (twin)
    throw new UsageError(
      `${twin.dir} and ${shard.dir} are both shard ${shard.index}/${shard.count}. Name each shard once.`,
    );
}

/** Of the outcomes of each gate, a failed one if there is any. */
function worstOf(gates: readonly GateOutcome[]): GateOutcome[] {
  const order = { failed: 0, passed: 1, skipped: 2 };
  const ids = [...new Set(gates.map(({ id }) => id))];
  return ids.flatMap((id) =>
    gates
      .filter((gate) => gate.id === id)
      .sort((a, b) => order[a.status] - order[b.status] || a.exit - b.exit)
      .slice(0, 1),
  );
}

function endingOf(shards: readonly Shard[]): Ending {
  const endings = shards.flatMap(({ plan }) => plan.ending ?? []);
  const count = shards[0]?.count ?? 1;
  const absent = Array.from({ length: count }, (_, i) => i + 1).filter(
    (index) => !shards.some((shard) => shard.index === index),
  );
  const killed = shards
    .filter(({ plan }) => !plan.ending)
    .map(({ index }) => `shard ${index}/${count} never reached its end`);
  const stops = [
    ...(absent.length ? [`shard ${absent.join(", ")} of ${count} is absent`] : []),
    ...killed,
    ...shards.flatMap(({ plan, index }) =>
      plan.ending?.stopped ? [`in shard ${index}/${count}, ${plan.ending.stopped}`] : [],
    ),
  ];
  const custom = shards[0]?.plan.custom?.gates ?? [];
  const gates = worstOf(endings.flatMap((ending) => ending.gates)).filter(({ id }) => !custom.includes(id));
  if (killed.length)
    gates.push({ id: "finished", status: "failed", detail: `Finish with --resume: ${killed.join("; ")}.`, exit: 3 });
  const mixed =
    new Set(shards.map(({ plan }) => plan.agentHash)).size > 1 ? ["The shards did not all run the same agent."] : [];
  return {
    seconds: Math.max(0, ...endings.map(({ seconds }) => seconds)),
    stopped: stops.join("; ") || undefined,
    warnings: [...new Set([...mixed, ...endings.flatMap(({ warnings }) => warnings)])],
    observed: joinObserved(endings.map(({ observed }) => observed)),
    gates,
  };
}
