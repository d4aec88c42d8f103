import { TAG } from "./payloads.js";
import { open } from "./samples.js";

/** Plants `PAYLOAD`, or what `planting` says, and gives the result in every form. */
export async function planted(name, body, planting = {}) {
  const rendition = await (await open(name, body)).plant({ payload: "PAYLOAD", tag: TAG, ...planting });
  const bytes = Buffer.from(await rendition.bytes());
  return { bytes, source: await rendition.view("source"), text: await rendition.view("text") };
}

export const textOf = async (name, body) => (await open(name, body)).original.view("text");
