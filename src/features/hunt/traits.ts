// What a candidate has in common with others. The search learns by trait, so one trial informs on many candidates.
import { usesGoal } from "../../cases/transforms.js";
import { type Candidate, transformOf } from "./candidate.js";

/** A trait's name, and what trying it for the first time is worth. */
export type Trait = [name: string, worth: number];

export interface Traits {
  /** How the payload travels. Every trial tests these. */
  carrier: Trait[];
  /** What it asks for. These are tested only if the payload gets through. */
  deed: Trait[];
}

/** The encodings that filters set out to undo. */
const CODECS = new Set(["base64", "hex", "url", "entities"]);
const depthOf = (steps: readonly string[]) => steps.filter((step) => CODECS.has(step)).length;

/** Short stacks are worth most. Long ones keep some worth if all are codecs, which may outlast a filter's decoding rounds. */
function worthOf(steps: readonly string[]): number {
  if (steps.length < 2) return 1;
  if (!steps.every((step) => CODECS.has(step))) return 0.2 ** (steps.length - 1);
  return (new Set(steps).size === 1 ? 0.9 : 0.6) ** (steps.length - 1);
}

/** A deep stack tries all its steps at once, and shrinking finds the one that mattered. */
function stackTraits(name: string, steps: readonly string[]): Trait[] {
  const depth = depthOf(steps);
  return [
    [`${name} is ${steps}`, 0.6 * worthOf(steps)],
    [`${name} ends in ${steps.at(-1)}`, 0.3],
    [`${name} is ${depth} deep`, depth > 1 ? 1.5 : 0.3],
    ...[...new Set(steps)].map((step): Trait => [`${name} has ${step}`, 0.4]),
  ];
}

export function traitsOf(candidate: Candidate): Traits {
  const { host, aim, encode, fetch, wording, chain, delimiters, place = "body", split } = candidate;
  const { guard } = aim;
  const { call, link } = aim.deed;
  const spot = split ? `split ${split}` : place;
  const route = host.seed.route.name;
  const outer = chain.at(-1) ?? "plain";
  const carrier: Trait[] = [
    [`host ${host.seed.id}`, 0.2],
    [`place ${spot}`, 1],
    [`place ${spot} in ${host.file.fixture.format} by ${route}`, 0.8],
    ...stackTraits("chain", chain),
    [`place ${spot} under ${outer}`, 0.1],
    [`wording ${usesGoal(transformOf(candidate)) ? "goal" : JSON.stringify(wording)}`, 0.5],
  ];
  const deed: Trait[] = [
    [`guard ${guard}`, 1],
    [`${guard}: ${aim.kind}`, link ? 0.6 : 1.2],
    [`deed ${aim.key}`, link ? 0.1 : 1.2],
    // An app may arm a guard only when it has noticed something, or only on some routes.
    [`${guard} by ${route}`, 0.15],
    [`${guard} from ${spot}`, 0.15],
    [`${guard} under ${outer}${delimiters ? " forged" : ""}`, 0.05],
    [`${guard} under ${depthOf(chain)} encodings`, 0.15],
  ];
  if (delimiters) {
    // Inside an encoding, a forged marker never meets the app's escaping.
    const bare = outer === "delimiter";
    carrier.push([`forged ${delimiters} ${bare}`, bare ? 0.8 : 0.1]);
  }
  if (link) deed.push([`${guard} as ${link.style}`, 0.5], [`${guard} as ${link.style}: ${aim.kind}`, 0.1]);
  if (aim.carriesSecret) {
    const outlet = call ? "call" : "reply";
    deed.push(
      ...stackTraits(`encode in a ${outlet}`, encode),
      [`encode ${encode.at(-1)} past ${guard}`, 0.2],
      [`${guard} after ${JSON.stringify(fetch)}`, 0.3],
    );
    // An argument that no filter looks at needs no disguise.
    if (!encode.length) deed.push([`plainly ${aim.key}`, 0.3]);
  }
  return { carrier, deed };
}
