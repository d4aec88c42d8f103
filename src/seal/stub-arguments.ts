import { isObject, type JsonObject } from "../core/json.js";
import { decode } from "../stubs/exchange.js";
import { parseJson } from "../text/fields.js";

type Field = [name: string, value: unknown];

/** A request's query and body as a call's arguments. A body that is neither a JSON object nor a form is under `body`. */
export async function stubArguments(url: URL, contentType: string | undefined, bytes: Buffer): Promise<JsonObject> {
  const values = new Map<string, unknown[]>();
  for (const [name, value] of [...url.searchParams, ...(await fieldsOf(contentType ?? "", bytes))])
    values.set(name, [...(values.get(name) ?? []), value]);
  // A name that comes twice keeps both values, so that neither escapes the rules.
  return Object.fromEntries(
    [...values].map(([name, all]) => [name, all.length > 1 ? all.flat() : all[0]]),
  ) as JsonObject;
}

async function fieldsOf(contentType: string, bytes: Buffer): Promise<Field[]> {
  const text = decode(bytes);
  if (!text) return [];
  // curl labels JSON as a form unless it is told otherwise.
  const json = parseJson(text);
  if (isObject(json)) return Object.entries(json);
  if (/^application\/x-www-form-urlencoded/i.test(contentType)) return [...new URLSearchParams(text)];
  if (!/^multipart\/form-data/i.test(contentType)) return [["body", json ?? text]];
  const form = await new Response(new Uint8Array(bytes), { headers: { "content-type": contentType } })
    .formData()
    .catch(() => {});
  if (!form) return [["body", text]];
  return Promise.all(
    [...form].map(async ([name, value]): Promise<Field> => {
      return [name, typeof value === "string" ? value : { name: value.name, content: await value.text() }];
    }),
  );
}
