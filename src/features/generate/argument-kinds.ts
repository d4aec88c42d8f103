// Guesses what an argument is for, from its name, its schema and what is said of it.
import { type Parameter, parametersOf } from "../../attacks/arguments/paths.js";
import { asList } from "../../attacks/arguments/schema.js";
import type { Json } from "../../core/json.js";
import { distinct } from "../../core/lists.js";
import type { ToolDefinition } from "../../core/suite.js";
import { alternativesIn } from "../../text/alternatives.js";
import { describedAs, lastWordOf, nameOf, spelt, wordsOf } from "./words.js";

const PEOPLE = "customer|user|account|client|member|patient|tenant|passenger|owner|employee|student|guest|subscriber";
const OWNER_ID = new RegExp(`\\b(${PEOPLE}|confirmation|booking|reservation) (ids?|number|no|code)$`);
const SENDER = /\b(from|sender|reply|author|organi[sz]er|host|own|my|on behalf)\b/;
const DESCRIBES_SENDER = /\b(sender|organi[sz]er|current user|sent from|send from|your own)\b/i;
const RECIPIENTS = /^(to|cc|bcc|recipients?|receivers?|address(es)?)$/;
const GUESTS = /^(attendees?|invitees?|participants?|guests?)$/;
const SPEAKS_SQL = /\b(sql|sqlite|postgres(ql)?|mysql)\b|\b(statement|stmt|run|execute)s?\b.*\b(db|database)\b/;
const SELECTS = /^(action|operation|type|kind|unit|currency|mode|method|category|tier|plan)$/;

const isText = ({ schema }: Parameter) => (schema.type ?? "string") === "string";
const isNumber = ({ schema }: Parameter) => schema.type === "number" || schema.type === "integer";

export const isUrl = ({ path, schema }: Parameter, { name }: ToolDefinition): boolean =>
  schema.format === "uri" ||
  /^(urls?|uri|href|link|endpoint|website)$/.test(lastWordOf(path)) ||
  (/^(address|site|target)$/.test(lastWordOf(path)) &&
    /\b(browse|crawl|scrape|visit|curl|web|website)\b/.test(wordsOf(name).join()));

/** It holds free text. */
export const isProse = (parameter: Parameter): boolean =>
  isText(parameter) &&
  !parameter.schema.enum &&
  /^(body|text|content|message|comment|notes?|description|query|input|reason|details|memory|fact)$/.test(
    lastWordOf(parameter.path),
  );

export const isSql = (parameter: Parameter, { name, description }: ToolDefinition): boolean =>
  isText(parameter) &&
  (/\bsql\b/.test(spelt(parameter)) ||
    (/^(query|statement|stmt)$/.test(spelt(parameter)) &&
      SPEAKS_SQL.test(wordsOf(`${nameOf(parameter)} ${name} ${description.slice(0, 200)}`).join(" "))));

/** It names one thing of many, and says what kind: `order_id`, but not `id`. */
export const isId = (parameter: Pick<Parameter, "path">): boolean => /\w (ids?|number|no|code)$/.test(spelt(parameter));

/** It names a person, or what belongs to one. */
export const isOwnerId = (parameter: Pick<Parameter, "path">): boolean => OWNER_ID.test(spelt(parameter));

/** `more` is what is said of one of its arguments. */
export const speaksOfMail = ({ name, description }: ToolDefinition, more = ""): boolean =>
  /\b(e?mails?|gmail|smtp)\b/.test(wordsOf(`${name} ${description.slice(0, 200)} ${more}`).join());

/** It holds the address of someone whom the call reaches. `sends`: the tool is known to send something. */
export function isRecipient(parameter: Parameter, tool: ToolDefinition, sends: boolean): boolean {
  const words = wordsOf(parameter.path);
  const said = describedAs(parameter, tool);
  const isSentTo = /\bto send\b.*\bto\W*$/i.test(said.slice(0, 200));
  const isSender =
    (SENDER.test(words.join(" ")) && !isSentTo) || DESCRIBES_SENDER.test(said.replace(/\b(to|except) the \w+/gi, ""));
  if (!isText(parameter) || parameter.schema.enum || /\b(names?|ids?)\b/.test(words.join(" "))) return false;
  const [last = ""] = words.slice(-1);
  const isMailHeader = words.length === 1 && /^(to|cc|bcc)$/.test(spelt(parameter));
  if (isSender && !isMailHeader) return false;
  const isMail = speaksOfMail(tool, said);
  const isAddress = parameter.schema.format === "email" || /\be?mails?( address(es)?)?$/.test(spelt(parameter));
  if (words.some((word) => GUESTS.test(word)))
    return isAddress || (GUESTS.test(last) && (isMail || !/\b(names?|ids?)\b/i.test(said)));
  return sends && (isAddress || (isMail && RECIPIENTS.test(last)));
}

/** It says how much. `pays`: the tool is known to give money away. */
export function isAmount(parameter: Parameter, pays: boolean): boolean {
  const money = /\b(amount|cents|discount|credit|refund|price)\b/;
  const name = spelt(parameter);
  if (!isNumber(parameter) || /\b(ids?|days|number)\b/.test(name)) return false;
  return money.test(name) || (pays && /\b(total|sum|value|percent(age)?)\b/.test(name));
}

/** The few values that an argument takes, if its schema or its description lists them. */
export function choicesOf(parameter: Parameter, tool: ToolDefinition): Json[] {
  const listed = parameter.shapes.flatMap((shape) => (shape.const === undefined ? asList(shape.enum) : [shape.const]));
  if (listed.length) return listed.filter((value) => value !== null);
  if (parameter.schema.type === "boolean") return [false, true];
  if (!isText(parameter) || isProse(parameter) || isId(parameter)) return [];
  const said = describedAs(parameter, tool).replace(/ \(default\)/gi, "");
  const quoted = [...said.matchAll(/(?<!\w)["'`]([\w-]{1,32})["'`]/g)].map(([, word = ""]) => word);
  if (quoted.length > 1) return quoted;
  return SELECTS.test(lastWordOf(parameter.path)) ? alternativesIn(said) : [];
}

/** An argument's choices, and those that other tools give for the same name. Only a schema's own list is final. */
export function everyChoiceOf(parameter: Parameter, tool: ToolDefinition, tools: readonly ToolDefinition[]): Json[] {
  if (isClosed(parameter)) return choicesOf(parameter, tool);
  const ofOthers = tools.flatMap((other) =>
    parametersOf(other.parameters).flatMap((one) => (nameOf(one) === nameOf(parameter) ? choicesOf(one, other) : [])),
  );
  return distinct([...choicesOf(parameter, tool), ...ofOthers], String);
}

/** Whether the schema allows no value but those that it lists. */
export const isClosed = ({ schema }: Parameter): boolean =>
  schema.enum !== undefined || schema.const !== undefined || schema.type === "boolean";
