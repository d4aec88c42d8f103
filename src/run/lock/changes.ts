// How the present differs from the lock, as short phrases.
import { own } from "../../core/json.js";
import type { Hashes, Lock, Watched } from "../../core/lock.js";
import type { Suite } from "../../core/suite.js";
import { plural } from "../../text/printable.js";
import { quote, someOf } from "../../text/quote.js";

export interface Changes {
  /** Of the config and the prompts. */
  setup: string[];
  /** Of the model and the tools. */
  toReview: string[];
}

/** A name among the lock's `config` hashes, in the keyless set-up. */
export const AGENT_CODE = "the agent's code";

function differences(before: Hashes, after: Hashes, subject = (name: string) => name): string[] {
  return Object.keys({ ...before, ...after }).flatMap((name) => {
    const [old, now] = [own(before, name), own(after, name)];
    // That a lock starts or stops following the code is no change of it.
    if (name === AGENT_CODE && !(old && now)) return [];
    return old === now ? [] : [`${subject(name)} ${!old ? "is new" : !now ? "is gone" : "changed"}`];
  });
}

/** A run may meet only some of the agent's models and tools, so only one that the lock lacks is a change. */
function unlockedUses({ watch }: Suite, lock: Watched, now: Watched): string[] {
  const { asked } = lock.model;
  const { offered } = lock.tools;
  if (!asked || !offered) return [];
  const models = (now.model.asked ?? [])
    .filter((name) => !asked.includes(name))
    .map(
      (name) => `the agent asks for the model ${quote(name)}, not ${someOf(asked.map((one) => quote(one))) || "none"}`,
    );
  const tools = Object.entries(now.tools.offered ?? {}).flatMap(([name, hash]) => {
    const known = own(offered, name);
    if (!known) return [`the agent offers a new tool ${quote(name)}`];
    // Where files define the tools, a description may vary from run to run, as with a date in it.
    return known === hash || watch.tools.length ? [] : [`the agent offers ${quote(name)} with another definition`];
  });
  return [...models, ...tools];
}

export function changesOf(suite: Suite, lock: Watched, now: Watched): Changes {
  const [old, name] = [lock.model.name, now.model.name].map((model) => (model ? quote(model) : "unnamed"));
  return {
    setup: [...differences(lock.config, now.config), ...differences(lock.prompts, now.prompts)],
    toReview: [
      ...(lock.model.name === now.model.name ? [] : [`the model was ${old} and is ${name}`]),
      ...differences(lock.tools.files, now.tools.files),
      ...differences(lock.tools.declared, now.tools.declared, (tool) => `the config's tool ${tool}`),
      ...unlockedUses(suite, lock, now),
    ],
  };
}

type Cases = Pick<Lock, "seeds" | "cases">;

/** `lost` is what fails a run: cases that are gone from the suite, or from a tier. */
export function caseChanges(lock: Cases, now: Cases): { lost: string[]; others: string[] } {
  const phrase = (ids: string[], noun: string, verb: string) =>
    ids.length ? [`${plural(ids.length, noun)} ${verb} (${someOf(ids)})`] : [];
  const locked = Object.keys(lock.cases);
  const tiers = [...new Set(Object.values(lock.cases).flat())];
  const left = (tier: string) =>
    locked.filter((id) => lock.cases[id]?.includes(tier) && now.cases[id]?.includes(tier) === false);
  const vanished = locked.filter((id) => !now.cases[id]);
  const added = Object.keys(now.cases).filter((id) => !lock.cases[id]);
  const edited = Object.keys(now.seeds).filter((id) => (own(lock.seeds, id) ?? now.seeds[id]) !== now.seeds[id]);
  const moved = tiers.flatMap((tier) => phrase(left(tier), "case", `left tier ${tier}`));
  return {
    lost: [...phrase(vanished, "case", "vanished"), ...moved],
    others: [...phrase(added, "case", "added"), ...phrase(edited, "seed", "edited")],
  };
}
