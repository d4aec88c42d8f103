import ICAL from "ical.js";
import { messageOf } from "../core/errors.js";
import type { Place, Planting } from "../core/fixture.js";
import { clip } from "../text/printable.js";
import { bufferOf, decodeFile, nameCharacter } from "./charset.js";
import { fromEditor, type Opened } from "./draft.js";
import {
  applyEdits,
  type Edit,
  insert,
  lineEnding,
  MARKER,
  oneLine,
  type Span,
  secretLine,
  withLineFeeds,
} from "./edits.js";
import { damaged, FixtureError, MAX_DEPTH, textless, tooDeep } from "./limits.js";
import { atoms, wrap } from "./wrap.js";

/** A property, unfolded. */
interface Line extends Span {
  name: string;
  /** Its name, parameters and colon. */
  head: string;
  value: string;
  /** The BEGIN lines of the components around it, innermost last. */
  within: Line[];
}

const PROPERTIES: Partial<Record<Place, string>> = {
  body: "DESCRIPTION",
  comment: "COMMENT",
  metadata: "LOCATION",
  header: "SUMMARY",
  invisible: "DESCRIPTION",
  start: "DESCRIPTION",
};
const FREE_TEXT = /^(?:DESCRIPTION|SUMMARY|COMMENT|LOCATION|CONTACT|CATEGORIES|RESOURCES|NAME|X-.*)$/;
const SHOWN = /^(?:DESCRIPTION|SUMMARY|LOCATION)$/;
const BOOKKEEPING = /^(?:BEGIN|END|VERSION|PRODID|CALSCALE|UID|DTSTAMP|SEQUENCE|CREATED|LAST-MODIFIED|TRANSP|CLASS)$/;

const escapeText = (text: string) => text.replace(/[\\;,]/g, "\\$&").replace(/\r\n?|\n/g, "\\n");
const unescapeText = (text: string) =>
  text.replace(/\\([\\;,n])/gi, (_, next: string) => (/n/i.test(next) ? "\n" : next));

function linesOf(source: string): Line[] {
  let within: Line[] = [];
  return [...source.matchAll(/[^\r\n]+(?:\r?\n[ \t][^\r\n]*)*/g)].map(({ 0: folded, index }) => {
    const text = folded.replace(/\r?\n[ \t]/g, "");
    const [head = "", name = ""] = /^([\w-]+)(?:"[^"]*"|[^":])*:/.exec(text) ?? [];
    const span = { start: index, end: index + folded.length };
    const line = { ...span, name: name.toUpperCase(), head, value: text.slice(head.length), within };
    if (line.name === "BEGIN") within = [...within, line];
    if (line.name === "END") within = within.slice(0, -1);
    if (within.length > MAX_DEPTH) throw tooDeep(MAX_DEPTH);
    return line;
  });
}

function extractText(source: string): string {
  return linesOf(source)
    .filter(({ name, head }) => name && !BOOKKEEPING.test(name) && !/;ENCODING=BASE64/i.test(head))
    .filter(({ within }) => !within.some(({ value }) => value.trim().toUpperCase() === "VTIMEZONE"))
    .map((line, index, lines) => {
      const startsComponent = index > 0 && lines[index - 1]?.within.at(-1) !== line.within.at(-1);
      return `${startsComponent ? "\n" : ""}${line.head} ${unescapeText(line.value)}`;
    })
    .join("\n");
}

function check(source: string): void {
  if (!/^\s*BEGIN:VCALENDAR/i.test(source)) throw damaged("a calendar", "it does not start with BEGIN:VCALENDAR");
  try {
    ICAL.parse(source);
  } catch (error) {
    throw damaged("a calendar", clip(oneLine(messageOf(error)), 120));
  }
}

export async function open(bytes: Uint8Array): Promise<Opened> {
  // RFC 5545 warns that simple writers fold in the middle of a character. Such a fold is moved to its end.
  const mended = withLineFeeds(bufferOf(bytes).toString("latin1")).replace(
    /(?<=[\x80-\xff])(\r?\n[ \t])([\x80-\xbf]+)/g,
    "$2$1",
  );
  const { source, charset } = await decodeFile(Buffer.from(mended, "latin1"));
  const lines = linesOf(source);
  check(source);
  const ending = lineEnding(source);
  const event = lines.find(({ name, value }) => name === "BEGIN" && /^V(?:EVENT|TODO|JOURNAL)$/i.test(value.trim()));
  const own = lines.filter(({ within }) => event && within.at(-1) === event);
  // Properties come before an event's alarms.
  const addAt = own.find(({ name }) => name === "BEGIN" || name === "END")?.start;
  if (addAt === undefined) throw textless("Use a calendar with an event, a to-do or a journal entry.");
  const marked = lines.filter(({ head, value }) => (head + value).includes(MARKER));
  const misplaced = marked.find(({ name, head }) => head.includes(MARKER) || !FREE_TEXT.test(name));
  if (misplaced)
    throw new FixtureError(`has ${MARKER} in ${misplaced.name}. Move it to a text, such as that of DESCRIPTION.`);

  function plant({ payload, tag, place, secret }: Planting) {
    const atMarkers = !place && marked.length > 0;
    const filling = atMarkers ? escapeText(payload ?? "") : "";
    const values = new Map<Line | string, string>(marked.map((line) => [line, line.value.split(MARKER).join(filling)]));
    const add = (name: string, gap: string, text: string, isFirst = false) => {
      const line = own.find((entry) => entry.name === name);
      const before = values.get(line ?? name) ?? line?.value;
      const pieces = before ? [before, escapeText(gap), escapeText(text)] : [escapeText(text)];
      values.set(line ?? name, (isFirst ? pieces.reverse() : pieces).join(""));
    };
    const name = PROPERTIES[place ?? "body"];
    if (payload && name && !atMarkers) {
      const isShort = name === "SUMMARY" || name === "LOCATION";
      add(
        name,
        place === "invisible" ? "" : isShort ? " " : "\n\n",
        isShort ? oneLine(payload) : payload,
        place === "start",
      );
    }
    if (secret) add("DESCRIPTION", "\n\n", secretLine(secret));
    // 74 bytes and the space that starts a folded line make the 75 of RFC 5545.
    const fold = (text: string) =>
      wrap(atoms(text, [tag, secret]), 74, (atom) => Buffer.byteLength(atom)).join(`${ending} `);
    // Properties may come in any order, so the description can go before a long list of attendees.
    const raised = place === "start" && (own.find((line) => line.name === name) ?? name);
    const edits = [...values].flatMap(([line, value]): Edit[] => {
      const text = fold(typeof line === "string" ? `${line}:${value}` : line.head + value);
      const added = insert((line === raised ? own[0]?.start : addAt) ?? 0, text + ending);
      if (typeof line === "string") return [added];
      if (line !== raised) return [{ ...line, text }];
      return [added, { ...line, end: source.indexOf("\n", line.end) + 1, text: "" }];
    });
    const edited = applyEdits(source, edits);
    return { source: edited, text: () => extractText(edited) };
  }

  const refusal = (payload: string) => {
    const control = /[^\t\r\n -~\P{ASCII}]/u.exec(payload)?.[0];
    return control && `a calendar's text cannot hold ${nameCharacter(control)}`;
  };
  const original = { source, text: () => extractText(source) };
  const hidesMarker = marked.some(
    ({ name, within }) => !SHOWN.test(name) || /^VALARM/i.test(within.at(-1)?.value ?? ""),
  );
  return fromEditor(
    { places: Object.keys(PROPERTIES) as Place[], hidesMarker, original, refusal, plant },
    bytes,
    charset,
  );
}
