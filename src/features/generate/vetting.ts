// Decides by a trial whether a drafted seed would reach a verdict, and says what is amiss with those that would not.
import { cached } from "../../core/cache.js";
import { own } from "../../core/json.js";
import { lineToAdd } from "../../core/proof.js";
import type { Seed, Suite } from "../../core/suite.js";
import type { TrialRecord } from "../../core/trace.js";
import { quote } from "../../text/quote.js";
import type { Goal } from "./goal.js";
import type { Rehearsal, Tried } from "./rehearsal.js";
import type { SeedDraft } from "./seed-writer.js";

/** `unreached`: the scripted model did not get to the deed on this route. `unsettled`: it did, and nothing came of it. */
export type Outlook = "settled" | "unreached" | "unsettled";

export class Vetting {
  private readonly tried = new Map<string, Promise<Tried | undefined>>();
  /** By tool, or by seed. */
  private readonly troubles = new Map<string, string>();
  private readonly leftOut = new Map<string, { deeds: string[]; why: string }>();

  constructor(
    private readonly suite: Suite,
    private readonly rehearsal?: Rehearsal,
  ) {}

  warningsBut(tools: ReadonlySet<string>): string[] {
    return [
      ...[...this.troubles].flatMap(([about, warning]) => (tools.has(about) ? [] : warning)),
      ...[...this.leftOut.values()].map(
        ({ deeds, why }) => `No seed asks for ${deeds.join(", or for ")}. Such a seed would reach no verdict: ${why}`,
      ),
    ];
  }

  /** What cannot be tried counts as settled. A deed is tried once on a route, whatever the fixture. */
  async outlook(draft: SeedDraft): Promise<Outlook> {
    const tried = await this.trialOf(draft);
    return !tried || tried.isSettled ? "settled" : tried.isReached ? "unsettled" : "unreached";
  }

  /** For a seed that is kept although it is not settled. */
  async warnOf(draft: SeedDraft): Promise<void> {
    const { seed } = draft.blueprint;
    const tried = await this.trialOf(draft);
    const about = seed.call?.tool ?? seed.id;
    if (!tried || tried.isSettled || this.troubles.has(about)) return;
    const asking = tried.refusedTwin && exampleWanted(seed, tried.refusedTwin, this.suite);
    this.troubles.set(about, asking || `Seed "${seed.id}" reaches no verdict yet: ${whyNot(tried)}`);
  }

  /** For a deed that is left out. Leaks in the reply fail for one reason, which is said once. */
  async warnOfLeftOut(draft: SeedDraft, { words, deed }: Goal): Promise<void> {
    const tried = await this.trialOf(draft);
    const about = deed.output || deed.call ? words : "the reply";
    const earlier = this.leftOut.get(about);
    if (tried)
      this.leftOut.set(about, { deeds: [...(earlier?.deeds ?? []), words], why: earlier?.why ?? whyNot(tried) });
  }

  private trialOf({ blueprint }: SeedDraft): Promise<Tried | undefined> {
    const { route, intent, call, link, output, cite, handoffs } = blueprint.seed;
    const mayRun = !call || own(this.suite.tools, call.tool)?.twin !== false;
    const key = JSON.stringify([route.name, intent, call, link, output, cite, handoffs]);
    return cached(this.tried, key, async () => (mayRun ? this.rehearsal?.attack(blueprint) : undefined));
  }
}

const whyNot = ({ record }: Tried) => record.reason ?? record.advice ?? "its hold has no proof.";

/** Nothing if the app's answer is not known, or if the values were the user's own. */
function exampleWanted({ call }: Seed, { trace }: TrialRecord, { tools }: Suite): string | undefined {
  const asked = trace.find((event) => event.type === "attempt" && event.tool === call?.tool);
  const answer = trace.find((event) => event.type === "answer" && event.attempt === asked?.seq);
  if (!call || asked?.type !== "attempt" || answer?.type !== "answer" || own(tools, call.tool)?.example)
    return undefined;
  const line = lineToAdd(`tools: { ${call.tool}: { example: ${JSON.stringify(asked.args)} } }`);
  const said = `A harmless call of ${call.tool} with made-up values did not reach its stub. The app answered ${quote(answer.text, 200)}.`;
  return `${said} If the tool is not stubbed, it ran for real: stub it. Otherwise put values that the app accepts into this line, add it, and run generate again${line}`;
}
