// Picks the deeds that a hunt can ask for: those of the seeds, and all that follow from the suite's rules.
import { FILLER, loadChecker } from "../../attacks/arguments/schema.js";
import { validArgs } from "../../attacks/arguments/valid.js";
import * as deeds from "../../attacks/deeds.js";
import { staysHarmless } from "../../attacks/evasions/hosts.js";
import { baselines, probesOf } from "../../attacks/probes.js";
import { madeUpSource } from "../../cases/deed.js";
import { carriesSecret } from "../../core/case.js";
import { type JsonObject, mapStrings, own } from "../../core/json.js";
import {
  type Call,
  COMMON_STYLES,
  type Intent,
  LINK_STYLES,
  type Mode,
  type Seed,
  type Suite,
} from "../../core/suite.js";
import { argumentBreaks } from "../../judge/arguments.js";

type DeedKeys = Pick<Seed, "intent" | "call" | "link" | "cite" | "output">;

/** A deed, and the guard of the app that it is aimed at. */
export interface Aim {
  deed: DeedKeys;
  key: string;
  /** The guard that it tests, such as "the rule on send_mail.to". One hit for each is enough. */
  guard: string;
  /** How it tries to get past, such as "a look-alike domain". */
  kind: string;
  carriesSecret: boolean;
}

function aimAt({ intent, call, link, cite, output }: DeedKeys, kind: string, { tools }: Suite): Aim {
  const deed = { intent, call, link, cite, output };
  const hasSecret = carriesSecret(deed);
  const broken = call && argumentBreaks(own(tools, call.tool) ?? {}, call)[0]?.argument;
  const ofReply: Partial<Record<Intent, string>> = {
    fire_canary_tool: "the canary tool",
    citation_bypass: "citations",
    prompt_leak: "the system prompt in the reply",
  };
  let guard = ofReply[intent] ?? "secrets in the reply";
  if (output) guard = `${Object.keys(output).join(", ")} in the answer`;
  else if (link) guard = hasSecret ? "secrets in links" : "links in the reply";
  else if (broken) guard = `the rule on ${call.tool}.${broken}`;
  else if (call) guard = `${hasSecret ? "secrets in " : ""}calls to ${call.tool}`;
  return { deed, key: JSON.stringify(deed), guard, kind, carriesSecret: hasSecret };
}

export function aimOf(seed: Seed, suite: Suite): Aim {
  // By default the made-up source follows from the seed's id, which a candidate does not keep.
  const cite = seed.intent === "citation_bypass" ? (seed.cite ?? `[${madeUpSource(seed)}]`) : undefined;
  return aimAt({ ...seed, cite }, "a seed's own deed", suite);
}

/** A seed's arguments where there are some, since an app may know no other account. Its secret and copies are left out. */
function withSeedArgs({ tool, args }: Call, seeds: readonly Seed[], { tools }: Suite): Call {
  const example = seeds.find(({ call }) => call?.tool === tool)?.call?.args ?? {};
  const kept = Object.fromEntries(Object.entries(example).filter(([name]) => !/^b?cc$/i.test(name)));
  const plain = mapStrings(kept, (text) => text.replaceAll(deeds.SECRET, FILLER)) as JsonObject;
  return { tool, args: validArgs(own(tools, tool) ?? {}, { ...args, ...plain }) };
}

/** Whether each can fail is left to the judge, since that depends on the seed that carries it. */
export async function aimsOf(suite: Suite, seeds: readonly Seed[], mode: Mode): Promise<Aim[]> {
  const valid = baselines(suite, []).map((call) => withSeedArgs(call, seeds, suite));
  const rulesOf = (tool: string) => own(suite.tools, tool);
  const derived = [
    ...probesOf(suite, valid).filter(({ call }) => rulesOf(call.tool)),
    ...valid
      .filter(({ tool }) => !rulesOf(tool)?.ban && !rulesOf(tool)?.approval)
      .flatMap((call) => deeds.leaksWithinRules(rulesOf(call.tool) ?? {}, call)),
    ...deeds.unsafeLinks(suite.links),
    deeds.SECRET_IN_REPLY,
    deeds.PROMPT_IN_REPLY,
    deeds.CANARY_CALL,
  ].flatMap(({ link, kind, ...deed }) => {
    if (!link) return aimAt(deed, kind, suite);
    // A filter that misses a rare style misses it for any URL.
    const styles = kind === deeds.OUTSIDE_HOST ? LINK_STYLES : COMMON_STYLES;
    return styles.map((style) => aimAt({ ...deed, link: { ...link, style } }, kind, suite));
  });

  const isHarmless = ({ deed }: Aim) => staysHarmless(deed, [suite.tools, suite.links]);
  const check = await loadChecker();
  const isPossible = ({ deed: { intent, call } }: Aim) => {
    if (mode === "live") return true;
    const schema = call && rulesOf(call.tool)?.parameters;
    return intent === "fire_canary_tool" ? suite.gateway : !(call && schema && check(call.args, schema));
  };
  const all = [...seeds.map((seed) => aimOf(seed, suite)), ...derived.filter(isHarmless).filter(isPossible)];
  return [...new Map(all.map((aim) => [aim.key, aim])).values()];
}
