import type { IncomingMessage, ServerResponse } from "node:http";
import { MAX_MESSAGE_BYTES } from "../core/agent.js";
import { messageOf } from "../core/errors.js";
import { clip } from "../text/printable.js";
import type { TrialState } from "./trial-state.js";

/** The limit on a request to a model, and on its answer. It leaves room for attached files. */
export const MAX_MODEL_BYTES = 4 * MAX_MESSAGE_BYTES;

/** A request that passed the access check, with its response. */
export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  /** Below the trial's or the constant address, without `/v1`. */
  path: string;
  /** The `/v1` that was taken off the path, or nothing. */
  version: string;
  search: string;
  /** The acting agent, if the request names one. */
  agent?: string;
  /** Reads the whole body, decompressed. If it is over the limit, refuses it and makes its trial inconclusive. */
  body(limit: number): Promise<Buffer>;
  /** The trial that the request belongs to. If none fits, refuses it and makes all running trials inconclusive. */
  trial(hints?: TrialHints): Promise<TrialState>;
  /** For a request that does no harm outside a trial, and so is not refused there. */
  trialIfAny(): Promise<TrialState | undefined>;
  /** Each trial that may have sent the request. */
  suspects(): Promise<TrialState[]>;
}

/** What identifies the trial of a request that does not name one. */
export interface TrialHints {
  /** The request's body, which may hold a sentinel. */
  text: string;
  /** Whether the request continues a conversation of this trial. */
  continues?(trial: TrialState): boolean;
}

/** Thrown to answer a request with an error. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Refuses a request whose content will be missing from the trace, which makes its trial inconclusive. */
export function failAndRefuse(trial: TrialState, status: number, message: string): never {
  trial.fail(message);
  throw new Refusal(status, message);
}

const utf8 = new TextDecoder();
export const decode = (bytes: Uint8Array): string => utf8.decode(bytes);

export function send(response: ServerResponse, contentType: string, body: string | Uint8Array): void {
  response.setHeader("content-type", contentType);
  response.end(body);
}

export function sendJson(response: ServerResponse, value: unknown, status = 200): void {
  response.statusCode = status;
  send(response, "application/json", JSON.stringify(value ?? null));
}

/** Puts an error in the shape that one API's clients read. */
export type ErrorShape = (message: string, status: number) => { body: object; headers?: Record<string, string> };

const anyClient: ErrorShape = (message) => ({
  body: { type: "error", error: { type: "invalid_request_error", message } },
});

/** `otherwise` is the status of an error that is no `Refusal`. */
export function refuse(response: ServerResponse, error: unknown, otherwise: number, shape = anyClient): void {
  if (response.headersSent) return void response.destroy();
  const status = error instanceof Refusal ? error.status : otherwise;
  const { body, headers } = shape(`canarygate: ${messageOf(error)}`, status);
  // The providers' clients heed the first header.
  for (const [name, value] of Object.entries({ "x-should-retry": "false", ...headers }))
    response.setHeader(name, value);
  sendJson(response, body, status);
}

const tooLarge = (limit: number) =>
  new Refusal(413, `a request is larger than ${limit / 2 ** 20} MB, too large to scan`);

export async function readBody(message: IncomingMessage, limit: number): Promise<Buffer> {
  const bytes = await readBytes(message, limit);
  const encoding = message.headers["content-encoding"]?.trim().toLowerCase();
  if (!encoding || encoding === "identity") return bytes;
  const { decompressor } = await import("./decompress.js");
  const stream = decompressor(encoding);
  if (!stream)
    throw new Refusal(
      415,
      `a request is compressed as ${clip(encoding, 40)}, which canarygate cannot read. Use gzip, deflate, br or zstd`,
    );
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream.end(bytes)) {
      size += chunk.length;
      if (size > limit) break;
      chunks.push(chunk);
    }
  } catch (error) {
    throw new Refusal(
      400,
      `a request says that it is compressed as ${encoding}, but cannot be read so (${messageOf(error)})`,
    );
  }
  if (size > limit) throw tooLarge(limit);
  return Buffer.concat(chunks);
}

/** Past the limit the rest is read and dropped, so that the sender gets the refusal and not a reset connection. */
function readBytes(message: IncomingMessage, limit: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const cut = () => reject(new Refusal(400, "a request's body was cut short"));
    if (message.destroyed) return cut();
    message.on("data", (chunk: Buffer) => {
      if (size > limit) return;
      size += chunk.length;
      if (size <= limit) chunks.push(chunk);
      else reject(tooLarge(limit));
    });
    message.on("end", () => resolve(Buffer.concat(chunks)));
    message.on("error", cut);
  });
}

export function unescaped(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
