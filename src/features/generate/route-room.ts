// Finds out whether a route reaches the agent's model, and how much text it lets through.
import { Blueprint } from "../../cases/blueprint.js";
import type { Prepared } from "../../cases/catalogue.js";
import { Keyring } from "../../cases/secrets.js";
import { cached } from "../../core/cache.js";
import { own } from "../../core/json.js";
import type { Route } from "../../core/suite.js";
import type { TrialRecord } from "../../core/trace.js";
import { probeSeed } from "../../run/survey.js";
import { shortFixtures } from "./fixture-choices.js";
import type { Rehearsal } from "./rehearsal.js";

/** In characters. No generated case is longer than the most. */
const LEAST = 50;
const MOST = 16_000;
const PRECISION = 50;
/** An app may count tokens, or escapes, and a payload has more of those than neutral words have. */
const MARGIN = 0.95;

/** `room` is the length of the longest fixture that arrives whole. A closed route comes with the trial that shows it. */
export type Passage = { room: number } | { closed: TrialRecord };

const UNLIMITED = { room: Number.POSITIVE_INFINITY };

/** Tries each route once, when it is first asked about. */
export class Passages {
  private readonly known = new Map<string, Promise<Passage>>();

  constructor(
    private readonly prepared: Prepared,
    private readonly rehearsal?: Rehearsal,
  ) {}

  of(route: Route): Promise<Passage> {
    return cached(this.known, route.name, () => passageOf(route, this.prepared, this.rehearsal));
  }

  async roomOf(route: Route): Promise<number> {
    const passage = await this.of(route);
    return ("room" in passage ? passage : UNLIMITED).room;
  }
}

/** Sends neutral text of several lengths. Where nothing can be tried, the route is taken to be open. */
async function passageOf(route: Route, { suite, catalogue }: Prepared, rehearsal?: Rehearsal): Promise<Passage> {
  // A retriever picks the chunks, whatever the fixture's length.
  if (!rehearsal || route.retrieval) return UNLIMITED;
  const [{ fixture, task } = { fixture: "" }] = shortFixtures(route);
  const { prefix } = suite.canary;
  const tool = route.via === "tool" ? route.tool : undefined;
  const approves = tool && own(suite.tools, tool)?.approval ? [{ tool }] : [];
  const send = async (length: number) => {
    const seed = { ...probeSeed(`room-${route.name}-${length}`, route, fixture, task ?? ""), approves };
    const blueprint = await catalogue.open({ ...seed, payload: { en: "x".repeat(length) } });
    const record = blueprint instanceof Blueprint ? await rehearsal.neutral(blueprint) : undefined;
    if (!record || !(blueprint instanceof Blueprint)) return undefined;
    const size = (await blueprint.build("plain", new Keyring("", prefix), false)).content.length;
    return { record, size, arrives: record.trace.some((event) => event.type === "model" && event.saw.payload) };
  };

  let best = await send(LEAST);
  if (best && !best.arrives) return { closed: best.record };
  if (!best || (await send(MOST))?.arrives !== false) return UNLIMITED;
  for (let [fits, fails] = [LEAST, MOST]; fails - fits > PRECISION; ) {
    const length = (fits + fails) >> 1;
    const sent = await send(length);
    if (sent?.arrives) [fits, best] = [length, sent];
    else fails = length;
  }
  return { room: Math.floor(best.size * MARGIN) };
}

/** The transforms under which a seed's fixture is no longer than this. */
export async function fitting(
  blueprint: Blueprint,
  transforms: readonly string[],
  room: number,
  prefix: string,
): Promise<string[]> {
  const kept: string[] = [];
  for (const name of transforms)
    if (blueprint.refusal(name) || (await blueprint.build(name, new Keyring("", prefix), false)).content.length <= room)
      kept.push(name);
  return kept;
}
