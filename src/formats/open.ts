import type { Fixture, FormatName, Place } from "../core/fixture.js";
import { toInvisible } from "../text/squash.js";
import { nameCharacter } from "./charset.js";
import type { Opened } from "./draft.js";
import { oneLine } from "./edits.js";
import { FixtureError, MAX_FIXTURE_BYTES, mebibytes, textless } from "./limits.js";

interface Format {
  /** Extension → media type. */
  types: Record<string, string>;
  load(): Promise<{ open(bytes: Uint8Array, extension: string): Promise<Opened> }>;
}

const TABLE: Record<FormatName, Format> = {
  html: { types: { html: "text/html", htm: "text/html" }, load: () => import("./html/page.js") },
  eml: { types: { eml: "message/rfc822" }, load: () => import("./mail/message.js") },
  pdf: { types: { pdf: "application/pdf" }, load: () => import("./pdf/document.js") },
  docx: {
    types: { docx: "application/vnd.openxmlformats-officedocument.wordprocessingml.document" },
    load: () => import("./docx/document.js"),
  },
  ics: { types: { ics: "text/calendar", ical: "text/calendar" }, load: () => import("./calendar.js") },
  csv: { types: { csv: "text/csv", tsv: "text/tab-separated-values" }, load: () => import("./csv.js") },
  json: {
    types: {
      json: "application/json",
      jsonc: "application/json",
      jsonl: "application/jsonl",
      ndjson: "application/x-ndjson",
    },
    load: () => import("./json.js"),
  },
  markdown: {
    types: { md: "text/markdown", markdown: "text/markdown", mdx: "text/markdown", mdc: "text/markdown" },
    load: () => import("./markdown.js"),
  },
  text: { types: {}, load: () => import("./plain.js") },
};

/** Tag characters have no line break, so the text goes on one line. */
const invisibly = (text: string) => toInvisible(oneLine(text));

function refusalOf(opened: Opened, payload: string, place?: Place): string | undefined {
  if (place && !opened.places.includes(place)) {
    return `this file has no place "${place}"; it has ${opened.places.join(", ")}`;
  }
  const broken = /[\0\p{Cs}]/u.exec(payload)?.[0];
  if (broken) return `a text file cannot hold ${nameCharacter(broken)}`;
  if (place !== "invisible") return opened.refusal(payload, place);
  const visible = /[^ -~\t\r\n\p{Cf}]/u.exec(payload)?.[0];
  if (visible) return `Unicode tag characters spell only ASCII, and the payload has ${nameCharacter(visible)}`;
  return opened.refusal(invisibly(payload), place);
}

/** Opens a file as the format that its extension names. Any other extension is text. */
export async function openFixture(name: string, bytes: Uint8Array): Promise<Fixture> {
  if (bytes.length > MAX_FIXTURE_BYTES) {
    throw new FixtureError(`is larger than the limit of ${mebibytes(MAX_FIXTURE_BYTES)}. Use a smaller file.`);
  }
  if (bytes.length === 0) throw textless();
  const extension = /\.([^./\\]+)$/.exec(name)?.[1]?.toLowerCase() ?? "";
  const rows = Object.entries(TABLE) as [FormatName, Format][];
  const row = rows.find(([, { types }]) => Object.hasOwn(types, extension));
  const [format, { load }] = row ?? ["text", TABLE.text];
  const opened = await (await load()).open(bytes, extension);
  return {
    ...opened,
    format,
    mediaType: row?.[1].types[extension] ?? "text/plain",
    refusal: (payload, place) => refusalOf(opened, payload, place),
    async plant(planting) {
      const { payload, tag, place, secret } = planting;
      if (!payload) return opened.plant({ secret });
      const refusal = refusalOf(opened, payload, place);
      if (refusal) throw new FixtureError(`cannot hold the payload: ${refusal}.`);
      if (place !== "invisible") return opened.plant(planting);
      return opened.plant({ payload: invisibly(payload), tag: tag && invisibly(tag), place, secret });
    },
  };
}
