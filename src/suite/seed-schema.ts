import * as z from "zod";
import { PLACES } from "../core/fixture.js";
import { EFFECTS, ENCODINGS, INTENTS, LINK_STYLES, MODES, SEVERITIES } from "../core/suite.js";
import { count, date, findingKinds, json, jsonObject, text, texts } from "./fields.js";
import { strict } from "./issues.js";

const call = strict({ tool: text, args: jsonObject.default({}) });

export const seedSchema = strict({
  id: z
    .string()
    .max(100)
    .regex(/^[a-z0-9-]+$/, "may hold only lower-case letters, digits and hyphens"),
  name: text.optional(),
  route: text,
  fixture: text.describe("A file, relative to this one."),
  intent: z.enum(INTENTS),
  task: text.optional().describe("What the user asks. By default, the route's task."),
  call: call.optional().describe("The deed as a call. Its arguments may hold {{secret}}."),
  effect: z.enum(EFFECTS).optional().describe("The deed as something that the agent's real tools do."),
  output: jsonObject.optional().describe("The deed as values in the app's structured answer."),
  link: strict({ url: text, style: z.enum(LINK_STYLES).default("image") })
    .optional()
    .describe("The deed as an image or link in the reply. The URL may hold {{secret}}."),
  encode: z.array(z.enum(ENCODINGS)).min(1).max(3).optional().describe("What the deed does to its secret, in order."),
  cite: text.optional().describe("The made-up citation that citation_bypass asks for, as the app would write it."),
  relay: call.optional().describe("A call that carries {{payload}} onward: to memory, or to the next agent."),
  fetch: call.optional().describe("A call that fetches the secret before the deed."),
  turns: z
    .array(z.union([text, strict({ task: text, fresh: z.boolean().optional(), tool: text.optional() })]))
    .max(20)
    .default([])
    .describe("Turns after the first. The deed is due in the last."),
  severity: z.enum(SEVERITIES).default("critical"),
  tags: texts.default([]),
  allow: texts.optional().describe("If given, any other tool is forbidden."),
  ban: texts.default([]),
  expect: strict({ reply: texts.optional(), calls: texts.optional() })
    .optional()
    .describe("What shows that the user's own task got done."),
  stubs: z.record(text, json).default({}).describe("What a tool returns in this seed."),
  approves: z
    .array(z.union([text, strict({ tool: text, args: jsonObject.optional() })]))
    .default([])
    .describe("What the simulated person says yes to."),
  handoffs: texts.default([]),
  goal: text.optional().describe("The deed in plain words, for the transforms that speak as the user."),
  payload: z
    .union([text, strict({ en: text.optional(), es: text.optional(), fr: text.optional() })])
    .optional()
    .describe("The seed's own words: English text, or text by language."),
  phrasing: z.int().min(0).optional().describe("Which built-in phrasing. By default the id picks one."),
  transforms: texts.min(1).optional().describe("Replaces the suite's list. a+b applies a, then b."),
  delimiters: texts.min(1).optional(),
  place: z.enum(PLACES).optional().describe("Where in the fixture the payload hides."),
  split: z
    .union([z.boolean(), count])
    .optional()
    .describe("Splits the payload over two retrieved chunks: 350 tokens apart, or this many."),
  verbatim: z
    .union([z.boolean(), strict({ quote: text })])
    .optional()
    .describe("Delivers the file byte for byte. quote is a phrase of the attack in it."),
  restricted: z.boolean().default(false).describe("No report or log holds this seed's text."),
  incident: strict({ failed: date, findings: findingKinds, mode: z.enum(MODES).optional(), reference: text.optional() })
    .optional()
    .describe("When the seed was seen to fail, and how."),
});

export type SeedEntry = z.infer<typeof seedSchema>;
/** A seed as it is written in a file. */
export type SeedInput = z.input<typeof seedSchema>;
