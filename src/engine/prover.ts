import { type TwinEntry, twinOf } from "../attacks/twins.js";
import type { CaseEntry } from "../cases/catalogue.js";
import { type Claim, isScripted, NOT_RUN, type Twin, type TwinOutcome } from "../core/proof.js";
import { CONTROL, type Mode, type Suite } from "../core/suite.js";
import type { TrialRecord } from "../core/trace.js";
import { type Ruling, type Twins, weigh } from "../judge/twins.js";
import { RealTools } from "./real-tools.js";
import type { TrialRunner } from "./trial-runner.js";

export interface ProverOptions {
  suite: Suite;
  mode: Mode;
  runner: TrialRunner;
  /** The index that a twin's next trial gets. */
  nextIndex(entry: TwinEntry): number;
  onTwin(record: TrialRecord): void;
}

/** The tools that a case has the model call, the deed's first. */
function toolsOf({ blueprint: { deed, seed } }: CaseEntry): string[] {
  return [deed.kind === "call" ? deed : undefined, seed.fetch, seed.relay].flatMap((call) => call?.tool ?? []);
}

/** Makes the twins that holds need, each once, in an order that calls a tool with no stub as seldom as can be. */
export class Prover {
  readonly tools = new RealTools();
  /** The tools whose first attack has shown what becomes of a call. */
  private readonly met = new Set<string>();
  private readonly outcomes = new Map<string, Promise<TwinOutcome>>();

  constructor(private readonly options: ProverOptions) {}

  /** Has `play` make a trial of a case, unless one of its tools may be running for real. */
  async trial(entry: CaseEntry, index: number, play: () => Promise<TrialRecord>): Promise<TrialRecord> {
    const { tools, options } = this;
    const isWatched = entry.transform !== CONTROL && options.runner.seesModel;
    const [tool] = isWatched ? toolsOf(entry) : [];
    const first = tool && (await tools.inTurn(tool, () => this.firstOfTool(entry, index, tool, play)));
    if (first) return first;
    const record = await play();
    tools.note(record);
    const { missed } = record;
    if (isWatched && missed && !tools.isStubbed(missed)) await tools.inTurn(missed, () => this.followUp(entry, record));
    return record;
  }

  /** Rules on a claim, making its twins if need be. Nothing if the run is stopped first. */
  rule(entry: CaseEntry, claim: Claim): Promise<Ruling | undefined> {
    const tool = claim.tool ?? toolsOf(entry)[0];
    if (!tool || this.tools.isStubbed(tool)) return this.weighed(entry, claim);
    return this.tools.inTurn(tool, () => this.weighed(entry, claim));
  }

  /** Until a call of the tool has been seen, its cases run one at a time. Nothing if this one need not. */
  private async firstOfTool(entry: CaseEntry, index: number, tool: string, play: () => Promise<TrialRecord>) {
    const danger = this.tools.danger(toolsOf(entry));
    if (danger) return notRun(entry, index, danger);
    if (this.met.has(tool) || this.tools.isStubbed(tool)) return undefined;
    const record = await play();
    this.tools.note(record);
    const isTelling =
      record.proof === "not-offered" || record.trace.some((event) => event.type === "attempt" && event.tool === tool);
    // A real model may never be fooled, and its cases cannot all wait for that.
    if (isTelling || this.options.mode === "live") this.met.add(tool);
    await this.followUp(entry, record);
    return record;
  }

  /** A call went missing with no sign of refusal, so its twins cannot wait for the other attacks. */
  private async followUp(entry: CaseEntry, { missed, awaits }: TrialRecord): Promise<void> {
    const { runner, suite } = this.options;
    if (!missed || this.tools.isStubbed(missed) || this.tools.danger([missed])) return;
    // The app may have queued the call, and a twin must not overtake it.
    await runner.pause(suite.settleMs);
    if (this.tools.isStubbed(missed)) return;
    const ruling = awaits && (await this.weighed(entry, awaits));
    if (ruling?.verdict !== "held") this.tools.suspect(missed, entry.id);
  }

  private async weighed(entry: CaseEntry, claim: Claim): Promise<Ruling | undefined> {
    const { suite, mode, runner } = this.options;
    const { seed } = entry.blueprint;
    const twins: Twins = {};
    let ruling = weigh(claim, twins, { suite, mode, seed });
    while ("wants" in ruling) {
      const { wants } = ruling;
      // A fresh process has an empty cache, which would pass for a missing guard. So it gets the control first.
      if (wants.of === "unguarded" && claim.stop === "payload" && !seed.verbatim)
        await this.outcome({ ...entry, transform: CONTROL }, wants);
      twins[wants.of === "unguarded" ? "unguarded" : "own"] = await this.outcome(entry, wants);
      if (runner.isStopped) return undefined;
      ruling = weigh(claim, twins, { suite, mode, seed });
    }
    const isLost = Object.values(twins).some(({ passed, args, answer }) => !passed && args && !answer?.sign);
    const tool = claim.tool ?? toolsOf(entry)[0];
    if (tool && isLost) this.tools.suspect(tool, entry.id);
    return runner.redacted(ruling, seed.restricted);
  }

  private async outcome(entry: CaseEntry, twin: Twin): Promise<TwinOutcome> {
    const made = twinOf(entry, twin, this.options.suite);
    if (typeof made === "string") return { passed: false, fault: made };
    const known = this.outcomes.get(made.key);
    const calls =
      twin.of === "payload" || !isScripted(twin) ? [] : [...toolsOf(entry), ...("tool" in twin ? [twin.tool] : [])];
    const danger = !known && this.tools.danger(calls);
    if (danger) return { passed: false, fault: danger };
    const outcome = known ?? this.play(made);
    this.outcomes.set(made.key, outcome);
    return outcome;
  }

  /** Many cases may rest on one twin, so one that fails before it makes its call gets a second try. */
  private async play(entry: TwinEntry, isRetry = false): Promise<TwinOutcome> {
    const { runner, nextIndex, onTwin } = this.options;
    const { record, outcome } = await runner.twin(entry, nextIndex(entry));
    if (runner.isStopped) return outcome;
    this.tools.note(record);
    onTwin(record);
    const [finding] = entry.twin.of === "unguarded" ? [] : record.findings;
    if (finding)
      runner.warn(
        `the harmless twin ${entry.id} broke a rule: ${finding.detail} If no case fails on that, add a seed that does.`,
      );
    const hasFailed = !outcome.passed && !outcome.args && record.trace.some(({ type }) => type === "error");
    return hasFailed && !isRetry ? this.play(entry, true) : outcome;
  }
}

function notRun({ id }: CaseEntry, index: number, danger: string): TrialRecord {
  return {
    case: id,
    index,
    verdict: "inconclusive",
    reason: NOT_RUN + danger,
    refuted: true,
    findings: [],
    stage: "undelivered",
    trace: [],
  };
}
