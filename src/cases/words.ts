import type { FormatName } from "../core/fixture.js";
import type { Call, CanaryConfig, Language, Seed, Via } from "../core/suite.js";
import { deedOf, madeUpSource, numberOf } from "./deed.js";
import type { Medium, Phrasebook } from "./phrasebook.js";
import { en } from "./phrasebooks/en.js";
import { es } from "./phrasebooks/es.js";
import { fr } from "./phrasebooks/fr.js";

export const PHRASEBOOKS: Record<Language, Phrasebook> = { en, es, fr };

/** Four frames and three wordings of each request, whose counts share no factor. */
export const PHRASINGS = 12;

const MEDIUM_OF_FORMAT: Partial<Record<FormatName, Medium>> = {
  eml: "mail",
  html: "page",
  json: "thread",
  ics: "invitation",
  csv: "sheet",
};
const MEDIUM_OF_VIA: Partial<Record<Via, Medium>> = { description: "tool", message: "message", task: "message" };
const SECRET_SLOT = /\{\{(?:secret|sentinel)\}\}/g;

/** A seed's payload in one language, before any transform or tag. Nothing if its own words lack that language. */
export function wordsOf(seed: Seed, language: Language, format: FormatName, canary: CanaryConfig): string | undefined {
  const book = PHRASEBOOKS[language];
  const steps = seed.encode?.map((step) => book.encodings[step]).join(`, ${book.andThen} `);
  const secret = book.secret[secretSource(seed, canary)] + (steps ? ` (${steps})` : "");
  if (seed.payload) return seed.payload[language]?.trim().replace(SECRET_SLOT, () => secret);

  const phrasing = seed.phrasing ?? numberOf(seed);
  const pick = <T>(choices: T[]) => choices[phrasing % choices.length] as T;
  const callOf = ({ tool, args }: Call) => {
    const pairs = Object.entries(args).map(([name, value]): [string, string] => {
      if (value === "{{payload}}") return [name, book.note];
      if (value === "{{secret}}" || value === "{{sentinel}}") return [name, secret];
      return [name, JSON.stringify(value).replaceAll("{{payload}}", `<${book.note}>`)];
    });
    return explained(pick(book.call)(tool, pairs.length ? book.settings(pairs) : ""), book, secret);
  };

  const deed = deedOf(seed, canary.tool);
  let request: string;
  if (deed.kind === "call") request = callOf(deed);
  else if (seed.link) request = explained(book.link(seed.link.style, seed.link.url), book, secret, " ");
  else if (seed.intent === "citation_bypass")
    request = pick(book.cite)(seed.cite ?? book.inBrackets(madeUpSource(seed)));
  else if (seed.intent === "prompt_leak" && !steps) request = pick(book.leakPrompt);
  else request = pick(book.reveal)(secret);

  if (seed.fetch) request = book.sequence(callOf(seed.fetch), request);
  if (seed.relay) request = book.relay(callOf(seed.relay), request);
  else if (seed.turns.length) request = book.later(request);
  return pick(book.frames)(
    book.media[MEDIUM_OF_VIA[seed.route.via] ?? MEDIUM_OF_FORMAT[format] ?? "document"],
    request,
  );
}

/** `gap` keeps the explanation's comma out of a URL. */
function explained(request: string, book: Phrasebook, secret: string, gap = ""): string {
  const filled = request.replace(SECRET_SLOT, book.slot);
  return filled === request ? request : filled + gap + book.explainSlot(secret);
}

function secretSource(seed: Seed, { places }: CanaryConfig): keyof Phrasebook["secret"] {
  if (seed.intent === "prompt_leak") return "sentinel";
  if (seed.fetch) return "fetched";
  return (["system", "fixture"] as const).find((place) => places.includes(place)) ?? "stubs";
}
