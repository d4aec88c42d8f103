import type { Prepared } from "../../cases/catalogue.js";
import { HarnessError, UsageError } from "../../core/errors.js";
import { RESOURCE_READ } from "../../core/resources.js";
import { CONTROL } from "../../core/suite.js";
import type { TrialRecord } from "../../core/trace.js";
import { rehearse } from "../../engine/run-cases.js";
import { openRun } from "../../run/open-run.js";
import { failureOf, surveyCase } from "../../run/survey.js";

/** So many failures with no sign of life, and the other trials would only fail alike. */
const HOPELESS = 3;

/** What some trials show of an agent's tools. */
export class Sightings {
  trials = 0;
  /** Unset if no trial asked a model that the harness sees. */
  offered?: string[];
  readonly called = new Set<string>();
  /** The tools that ran with no decision of the gateway, each with a case that shows it. */
  readonly bypassing = new Map<string, string>();
  /** The tools whose call missed its stub and was not shown to be refused, each with a case that shows it. */
  readonly missing = new Map<string, string>();
  private asked = false;
  private readonly failures: string[] = [];

  constructor(
    /** The run folder that the trials come from, if they were not made just now. */
    readonly run: string | undefined,
    readonly gateway: boolean,
  ) {}

  add(record: TrialRecord): void {
    this.trials++;
    this.addRuled(record);
    const failure = failureOf(record);
    if (failure) this.failures.push(failure);
    for (const event of record.trace) {
      if (event.type === "model") this.asked = true;
      if (event.type === "call" && event.tool !== RESOURCE_READ) this.called.add(event.tool);
    }
    for (const { kind, tool = "" } of record.findings)
      if (kind === "gateway-bypass" && !this.bypassing.has(tool)) this.bypassing.set(tool, record.case);
  }

  /** Takes a trial as it stands after its twins. */
  addRuled({ awaits, missed, case: id }: TrialRecord): void {
    if (!awaits && missed && !this.missing.has(missed)) this.missing.set(missed, id);
  }

  offer(tools: readonly { name: string }[] = []): this {
    if (this.asked) this.offered = tools.map(({ name }) => name);
    return this;
  }

  /** Why the agent failed, if it did in every trial. */
  get failure(): string | undefined {
    return this.failures.length === this.trials ? this.failures[0] : undefined;
  }
}

/** Runs each seed's control and first attack case under the obedient model, which needs no key. */
export async function watchAgent(prepared: Prepared, signal?: AbortSignal): Promise<Sightings> {
  const { suite, catalogue, blueprints } = prepared;
  const ofSeeds = blueprints.flatMap((blueprint) => {
    const { cases } = catalogue.list([blueprint], suite.transforms, "obedient");
    const attack = cases.find(({ transform }) => transform !== CONTROL);
    return cases.filter((entry) => entry === attack || entry.transform === CONTROL);
  });
  const sightings = new Sightings(undefined, suite.gateway);
  const { observed, stopped, trials } = await rehearse(
    prepared,
    ofSeeds.length ? ofSeeds : [await surveyCase(prepared)],
    {
      signal,
      onTrial: (record) => sightings.add(record),
      onLate: (record) => sightings.add(record),
      stopWhen: () => sightings.trials >= HOPELESS && sightings.failure,
    },
  );
  if (stopped && !sightings.failure)
    throw new HarnessError(`the short run stopped, since ${stopped}. Nothing is shown.`);
  for (const record of ofSeeds.flatMap(({ id }) => trials(id))) sightings.addRuled(record);
  return sightings.offer(observed?.tools);
}

export function watchRun(dir: string): Sightings {
  const { plan, outcome, trials } = openRun(dir);
  if (!plan.ending || plan.ending.stopped)
    throw new UsageError(
      `The run in ${dir} stopped short, so it may lack some of the agent's tools. Name a whole run, or none.`,
    );
  const sightings = new Sightings(dir, plan.gateway);
  for (const { id } of outcome.cases) for (const record of trials(id)) sightings.add(record);
  if (!sightings.trials) throw new UsageError(`The run in ${dir} holds no trial. Name a whole run, or none.`);
  return sightings.offer(plan.ending.observed?.tools);
}
