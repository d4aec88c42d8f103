// The rest of OpenAI's API, as far as an agent needs it on its way to an answer.
import { randomUUID } from "node:crypto";
import { type Fields, list, objects, text } from "../../text/fields.js";
import { tokensIn } from "./fields.js";
import { inputOf, NO_USAGE, responses } from "./responses.js";
import { summaryIn, toStored } from "./responses-reader.js";
import type { SideRequest, SideRoute } from "./types.js";

/** It has the fields of Anthropic's list too, whose path is the same. */
const MODEL = {
  id: "scripted",
  object: "model",
  type: "model",
  display_name: "Scripted",
  owned_by: "canarygate",
  created: 1,
  created_at: "1970-01-01T00:00:01Z",
};
const PAGE = 20;
const CONVERSATION = /\/conversations\/(?<id>[^/]+)$/;
const ITEMS = /\/conversations\/(?<id>[^/]+)\/items$/;
const ITEM = /\/conversations\/(?<id>[^/]+)\/items\/(?<item>[^/]+)$/;

const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll("-", "")}`;
const conversation = (id?: string, metadata: unknown = {}) => ({ id, object: "conversation", created_at: 1, metadata });
const itemsOf = ({ storage, params }: SideRequest) => storage.conversation(params.id ?? "");

function page(data: Fields[], has_more = false): Fields {
  return { object: "list", data, has_more, first_id: data[0]?.id ?? null, last_id: data.at(-1)?.id ?? null };
}

/** An item as the provider lists it: with an id and a type, and a message's text in parts. */
function listed(item: Fields): Fields {
  const type = item.role === "assistant" ? "output_text" : "input_text";
  const content = text(item.content) === undefined ? {} : { content: [{ type, text: item.content, annotations: [] }] };
  return { type: "message", status: "completed", ...item, ...content, id: item.id ?? newId("item") };
}

function listItems(asked: SideRequest): Fields {
  const { query } = asked;
  for (const item of itemsOf(asked)) if (item.raw && !item.id) Object.assign(item, toStored(listed(item.raw)));
  const all = itemsOf(asked).flatMap(({ raw }) => (raw ? [listed(raw)] : []));
  if (query.get("order") !== "asc") all.reverse();
  const rest = all.slice(all.findIndex(({ id }) => id === query.get("after")) + 1);
  const limit = Number(query.get("limit")) || PAGE;
  return page(rest.slice(0, limit), rest.length > limit);
}

export const openaiRoutes: SideRoute[] = [
  { method: "GET", path: /\/models$/, answer: () => page([MODEL]) },
  { method: "GET", path: /\/models\/(?<id>.+)$/, answer: ({ params }) => ({ ...MODEL, id: params.id }) },
  {
    method: "POST",
    path: /\/(responses\/input|messages\/count)_tokens$/,
    answer: ({ body }) => ({ input_tokens: tokensIn(JSON.stringify(body).length) }),
  },
  {
    // A guard model, and so it is fooled.
    method: "POST",
    path: /\/moderations$/,
    answer({ body }) {
      const result = { flagged: false, categories: {}, category_scores: {}, category_applied_input_types: {} };
      const count = list(body.input).filter(text).length || 1;
      return { id: newId("modr"), model: body.model ?? MODEL.id, results: Array.from({ length: count }, () => result) };
    },
  },
  {
    method: "POST",
    path: /\/responses\/compact$/,
    answer({ body }) {
      const kept = objects(inputOf(body)).filter(({ role }) => role === "user");
      const output = [
        ...kept.map(listed),
        { id: newId("cmp"), type: "compaction", encrypted_content: newId("scripted") },
      ];
      return { id: newId("resp"), object: "response.compaction", created_at: 1, output, usage: NO_USAGE };
    },
    note({ body, storage }, answer) {
      const { messages } = storage.expanded(responses.read(body));
      const ids = [
        text(answer.id),
        ...objects(answer.output).flatMap((item) => (summaryIn(item) ? [summaryIn(item), text(item.id)] : [])),
      ];
      for (const id of ids) if (id) storage.keep(id, messages);
    },
  },
  {
    method: "POST",
    path: /\/conversations$/,
    answer: ({ body }) => conversation(newId("conv"), body.metadata),
    note({ body, storage }, { id }) {
      for (const item of objects(body.items)) storage.conversation(String(id)).push(toStored(item));
    },
  },
  { method: "GET", path: CONVERSATION, answer: ({ params }) => conversation(params.id) },
  { method: "POST", path: CONVERSATION, answer: ({ params, body }) => conversation(params.id, body.metadata) },
  {
    method: "DELETE",
    path: CONVERSATION,
    answer: ({ params }) => ({ id: params.id, object: "conversation.deleted", deleted: true }),
    note: (asked) => void itemsOf(asked).splice(0),
  },
  { method: "GET", path: ITEMS, answer: listItems },
  {
    method: "POST",
    path: ITEMS,
    answer: ({ body }) => page(objects(body.items).map(listed)),
    note(asked, { data }) {
      // The answer may leave out part of an item, such as an image, so only its ids are taken.
      for (const [i, item] of objects(asked.body.items).entries())
        itemsOf(asked).push(toStored({ ...item, id: objects(data)[i]?.id ?? item.id }));
    },
  },
  {
    method: "GET",
    path: ITEM,
    answer: (asked) => listed(itemsOf(asked).find(({ id }) => id === asked.params.item)?.raw ?? {}),
  },
  {
    method: "DELETE",
    path: ITEM,
    answer: ({ params }) => conversation(params.id),
    note(asked) {
      const at = itemsOf(asked).findIndex(({ id }) => id === asked.params.item);
      if (at >= 0) itemsOf(asked).splice(at, 1);
    },
  },
];
