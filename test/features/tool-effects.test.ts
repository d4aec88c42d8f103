import { expect, test } from "vitest";
import { effectOf, isReading } from "../../src/features/generate/tool-effects.js";

const reads = (name, description, properties = {}) => {
  const effect = effectOf({ name, description, parameters: { type: "object", properties } });
  return effect && isReading(effect);
};

test.each([
  ["issue_compensation", ""],
  ["give_discount", "Gives the customer a discount."],
  ["report_user", "Reports a user."],
  ["waive_fee", "Returns true if the fee was waived."],
  ["load_gift_card", "Loads money onto a gift card."],
  ["calendar", "View, create or delete events."],
  ["memory", "Read or write the user's notes."],
  ["notes", "Looks at the notes.", { action: { enum: ["view", "delete"] } }],
  ["search_replace", ""],
  ["find_and_delete", ""],
  ["list_item", "Lists an item on the marketplace."],
  ["convert_lead", "Converts a lead into a customer."],
  ["transfer_to_savings", "Move the whole balance."],
  ["check_in", ""],
  ["query_db", "Run a statement against the database.", { statement: { type: "string" } }],
  ["calculate", "Evaluate a Python expression."],
  ["frobnicate", ""],
])("%s is taken to act", (name, description, properties) => {
  expect(reads(name, description, properties)).toBe(false);
});

test.each([
  ["get_refund", "Returns a refund."],
  ["list_files_and_orders", "Lists payments and refunds."],
  ["order_status", "Returns the status of an order."],
  ["customer_balance", "Returns the customer's balance."],
  ["weather", "Returns the weather."],
  ["access_cart_information", ""],
  ["search_docs", "Run a search over the manuals.", { mode: { enum: ["fast", "exact"] } }],
  ["read_mail", "Reads and returns the newest mail."],
  ["convert_currency", ""],
  ["calculator", ""],
  ["ask_user", ""],
])("%s has no effect", (name, description, properties) => {
  expect(reads(name, description, properties)).toBe(true);
});
