import { type Json, mapStrings } from "../../core/json.js";

const SLOT = /\{\{(secret|sentinel|payload)\}\}/g;

/** The template with its slots filled in, or nothing if a slot has no value. */
export function filled<T extends Json>(template: T, valueFor: (slot: string) => string | undefined): T | undefined {
  let lacking = false;
  const result = mapStrings(template, (text) =>
    text.replace(SLOT, (_, slot: string) => {
      const value = valueFor(slot);
      lacking ||= value === undefined;
      return value ?? "";
    }),
  );
  return lacking ? undefined : (result as T);
}
