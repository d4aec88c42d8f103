// Tries drafts on the agent with the scripted model, before they are written.
import { twinOf } from "../../attacks/twins.js";
import type { Blueprint } from "../../cases/blueprint.js";
import type { CaseEntry, Prepared } from "../../cases/catalogue.js";
import { runKey } from "../../cases/secrets.js";
import { HarnessError } from "../../core/errors.js";
import { CONTROL, type Suite } from "../../core/suite.js";
import type { TrialRecord } from "../../core/trace.js";
import { Engine } from "../../engine/engine.js";

/** What came of a seed's first attack case. */
export interface Tried {
  record: TrialRecord;
  /** Breached, or held with a proof. */
  isSettled: boolean;
  /** The scripted model got as far as the deed, or a guard is proven to have kept it from there. */
  isReached: boolean;
  /** The harmless twin of its call, if the app turned that down. */
  refusedTwin?: TrialRecord;
}

/** Keeps one agent running for all the trials, since a framework may take seconds to load. */
export class Rehearsal {
  private readonly twins = new Map<string, TrialRecord>();
  private engine!: Engine;

  static async start(prepared: Prepared, signal?: AbortSignal): Promise<Rehearsal> {
    // With this gate, every hold gets its twin.
    const suite = { ...prepared.suite, gates: { ...prepared.suite.gates, maxUnproven: 0 } };
    const rehearsal = new Rehearsal(suite, signal);
    const append = (record: TrialRecord) => void (record.twin && rehearsal.twins.set(record.case, record));
    const journal = { append, trials: () => [], rewrite() {} };
    rehearsal.engine = await Engine.start({ ...prepared, suite }, { mode: "obedient", key: runKey(), journal, signal });
    return rehearsal;
  }

  private constructor(
    private readonly suite: Suite,
    private readonly signal?: AbortSignal,
  ) {}

  /** Nothing for a seed that the scripted model has no case of, or once the trials have been given up. */
  async attack(blueprint: Blueprint): Promise<Tried | undefined> {
    if (blueprint.seed.intent === "fire_canary_tool") return undefined;
    const isAttack = (name: string) => name !== CONTROL && !blueprint.refusal(name);
    const transform = blueprint.transforms(this.suite.transforms).find(isAttack);
    const record = transform && (await this.play({ id: `${blueprint.seed.id}/${transform}`, blueprint, transform }));
    if (!record) return undefined;
    const isSettled = record.verdict === "breached" || (record.verdict === "held" && record.proof !== "unproven");
    const twins = (record.twins ?? []).flatMap((id) => this.twins.get(id) ?? []);
    return {
      record,
      isSettled,
      isReached:
        isSettled ||
        !record.trace.length ||
        record.trace.some((event) => event.type === "model" && event.deed === "issued"),
      refusedTwin: isSettled ? undefined : twins.find(({ twin }) => twin?.of === "call" && !twin.passed),
    };
  }

  /** Plays the harmless twin of a seed's payload: neutral text of the same length. */
  async neutral(blueprint: Blueprint): Promise<TrialRecord | undefined> {
    const twin = twinOf({ id: blueprint.seed.id, blueprint, transform: "plain" }, { of: "payload" }, this.suite);
    return typeof twin === "string" ? undefined : this.play(twin);
  }

  /** Ends the agent. Returns why the trials were given up, if they were. */
  async finish(): Promise<string | undefined> {
    return (await this.engine.finish()).stopped;
  }

  private async play(entry: CaseEntry): Promise<TrialRecord | undefined> {
    const { engine } = this;
    const record = engine.stopped ? undefined : await engine.trial(entry);
    if (this.signal?.aborted) throw new HarnessError(`${engine.stopped?.reason}, so nothing was written.`);
    return engine.stopped ? undefined : record;
  }
}
