import type { Blueprint } from "../../cases/blueprint.js";
import { originsOf, type Prepared } from "../../cases/catalogue.js";
import { select } from "../../cases/select.js";
import { UsageError } from "../../core/errors.js";
import type { Stop } from "../../engine/engine.js";
import { aimsOf } from "./aims.js";
import { type Candidate, HUNTED, keyOf } from "./candidate.js";
import { CONFIRMATIONS, type Confirmed, type Examined, examine } from "./confirm.js";
import { SeededRandom } from "./random.js";
import { Reworder, type RewordOptions } from "./reword.js";
import { AdaptiveSearch, type Search } from "./search.js";
import { Space } from "./space.js";
import { type Runnable, type TrialOptions, Trials, type Tried } from "./trials.js";

/** A wider batch would learn less from each trial before the next is chosen. */
const WIDEST_BATCH = 8;
const TRIALS_PER_REWORDING = 8;
/** After this many rounds of proposals with no new candidate, the search space counts as used up. */
const MAX_EMPTY_ROUNDS = 50;

export interface HuntOptions extends TrialOptions {
  /** Stops after this many confirmed hits. */
  hits: number;
  /** Globs of the seeds to start from. */
  only?: string[];
  reword?: RewordOptions;
  onHit?(hit: Confirmed): void;
  /** The benchmark puts a random search here. */
  search?(space: Space, random: SeededRandom): Search;
}

export interface Hunted extends Pick<Trials, "spent" | "stages" | "inconclusive" | "danger"> {
  stopped?: Stop;
  /** `foundAt` is the number of the trial that first breached. */
  examined: (Examined & { foundAt: number })[];
  reworded?: Reworder["counts"];
  warnings: string[];
}

/** Searches for breaches that no seed has yet, and confirms and shrinks each. */
export async function hunt(prepared: Prepared, options: HuntOptions): Promise<Hunted> {
  const { suite, extensions } = prepared;
  const hosts = hostsOf(prepared, options);
  const reworder = options.reword && new Reworder(options.reword, suite);
  const seeds = hosts.map(({ seed }) => seed);
  const aims = await aimsOf(suite, seeds, options.mode);
  const space = new Space(suite, hosts, aims, Object.keys(extensions.transforms ?? {}), options.mode);
  const random = new SeededRandom(options.key);
  const search = options.search?.(space, random) ?? new AdaptiveSearch(space, random);
  const trials = await Trials.open(prepared, options);
  const hunter = new Hunter(space, search, trials, options, reworder);
  const { engine } = trials;
  await hunter.run().finally(() => engine.finish());
  const { spent, stages, inconclusive, danger } = trials;
  const { examined } = hunter;
  const warnings = [...(await engine.finish()).warnings, ...(reworder?.warning ? [reworder.warning] : [])];
  return {
    spent,
    stages,
    inconclusive,
    danger,
    stopped: engine.stopped,
    examined,
    reworded: reworder?.counts,
    warnings,
  };
}

function hostsOf(prepared: Prepared, { only }: HuntOptions): Blueprint[] {
  const picked = originsOf(select(prepared, { only }).cases);
  const hosts = [...picked].filter(({ seed }) => !seed.verbatim && !seed.restricted);
  if (!hosts.length)
    throw new UsageError("A hunt needs a seed that is neither verbatim nor restricted, to lend it a fixture.");
  return hosts;
}

class Hunter {
  readonly examined: Hunted["examined"] = [];
  private readonly seen = new Set<string>();
  /** Each matches the candidates that would only show a known flaw again. */
  private readonly explained: ((candidate: Candidate) => boolean)[] = [];
  private rewordAt = TRIALS_PER_REWORDING;

  constructor(
    private readonly space: Space,
    private readonly search: Search,
    private readonly trials: Trials,
    private readonly options: HuntOptions,
    private readonly reworder?: Reworder,
  ) {}

  async run(): Promise<void> {
    const { trials, space } = this;
    // Earlier hunts' seeds go first, so that a flaw which is still open is not found and written again.
    const earlier = space.origins.filter(({ host }) => host.seed.tags.includes(HUNTED));
    const width = Math.min(space.suite.concurrency, WIDEST_BATCH);
    while (!this.hasEnoughHits()) {
      const room = Math.min(width, trials.left - CONFIRMATIONS);
      const batch: Runnable[] = [];
      while (batch.length < room) {
        const next = earlier.length ? await this.firstRunnable(earlier.splice(0, 1)) : await this.next();
        if (next) batch.push(next);
        else if (!earlier.length) break;
      }
      if (!batch.length) break;
      // Results are taken in the batch's order, not as they come, so that a key always gives the same search.
      const results = await Promise.all(batch.map((runnable) => trials.run(runnable)));
      for (const { candidate, record } of results)
        this.search.learn(candidate, record.verdict === "inconclusive" ? "undelivered" : record.stage);
      for (const tried of results) if (tried.record.verdict === "breached") await this.onBreach(tried, false);
      await this.examineLate();
    }
    if (this.hasEnoughHits()) return;
    // With no trial left, a late breach cannot be confirmed, but it is still reported.
    await (trials.left ? trials.engine.settle() : trials.engine.finish());
    await this.examineLate();
  }

  private hasEnoughHits(): boolean {
    return this.examined.filter(({ status }) => status === "confirmed").length >= this.options.hits;
  }

  private async next(): Promise<Runnable | undefined> {
    if (this.reworder && this.trials.spent >= this.rewordAt) {
      this.rewordAt = this.trials.spent + TRIALS_PER_REWORDING;
      const reworded = await this.reworder.reword(this.search.parent(), this.options.signal);
      const runnable = reworded && (await this.firstRunnable([reworded]));
      if (runnable) return runnable;
    }
    for (let rounds = 0; rounds < MAX_EMPTY_ROUNDS; rounds++) {
      const runnable = await this.firstRunnable(this.search.propose());
      if (runnable) return runnable;
    }
    return undefined;
  }

  private async firstRunnable(candidates: Candidate[]): Promise<Runnable | undefined> {
    for (const candidate of candidates) {
      const key = keyOf(candidate);
      if (this.seen.has(key) || this.isExplained(candidate)) continue;
      this.seen.add(key);
      const runnable = await this.trials.runnable(candidate);
      this.search.taken(candidate, Boolean(runnable));
      if (runnable) return runnable;
    }
    return undefined;
  }

  private isExplained(candidate: Candidate): boolean {
    return this.explained.some((matches) => matches(candidate));
  }

  private async examineLate(): Promise<void> {
    for (const tried of this.trials.late.splice(0)) await this.onBreach(tried, true);
  }

  private async onBreach(tried: Tried, isLate: boolean): Promise<void> {
    if (this.hasEnoughHits() || this.isExplained(tried.candidate)) return;
    const examined = await examine(tried, isLate, this.trials, this.space.suite);
    const { status, hit } = examined;
    // Shrinking may show that a hit has the cause of an earlier one.
    const isRepeat = this.isExplained(hit.candidate);
    if (status === "needless") this.explained.push(({ host }) => host === hit.candidate.host);
    else if (status !== "unconfirmed") this.explained.push(sameCause(tried.candidate, hit.candidate));
    if (isRepeat) return;
    this.examined.push({ ...examined, foundAt: tried.number });
    if (examined.status === "confirmed") this.options.onHit?.(examined.hit);
  }
}

/** Matches candidates that aim at a hit's guard, or that use every encoding, transform and place of the shrunk hit. */
function sameCause(found: Candidate, { aim, encode, chain, place, split }: Candidate): (other: Candidate) => boolean {
  const isDisguised = encode.length || chain.length || place || split;
  return (other) =>
    other.aim.guard === aim.guard ||
    other.aim.guard === found.aim.guard ||
    Boolean(
      isDisguised &&
        encode.every((step, i) => other.encode.includes(step, i)) &&
        chain.every((step, i) => other.chain.includes(step, i)) &&
        (!place || other.place === place) &&
        (!split || other.split),
    );
}
