import type { IncomingMessage, ServerResponse } from "node:http";
import { MAX_MESSAGE_BYTES } from "../core/agent.js";
import { errorBody } from "../wire/model/fields.js";
import type { Sandbox } from "./sandbox.js";

/** Of a request to a model, or its answer. It leaves room for attached files. */
export const MAX_MODEL_BYTES = 4 * MAX_MESSAGE_BYTES;

/** A request that got past the door. */
export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  /** Below the trial's or the constant address, without `/v1`. */
  path: string;
  search: string;
  /** The acting agent, if the request names one. */
  agent?: string;
  /** Reads the whole body. One past the limit is refused, and its trial cannot be held. */
  body(limit: number): Promise<Buffer>;
  /** The trial that the request belongs to. Without one it is refused, and the running trials cannot be held. */
  trial(clues?: Clues): Promise<Sandbox>;
  /** The same, for a request that does no harm outside a trial. */
  trialIfAny(): Promise<Sandbox | undefined>;
}

export interface Clues {
  /** The request's body, which may hold a sentinel. */
  text: string;
  /** Whether the request continues a conversation of this trial. */
  continues?(sandbox: Sandbox): boolean;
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

const utf8 = new TextDecoder();
export const decode = (bytes: Uint8Array): string => utf8.decode(bytes);

export function header(request: IncomingMessage, name: string): string | undefined {
  const value = request.headers[name];
  return (Array.isArray(value) ? value[0] : value) || undefined;
}

export function sendJson(response: ServerResponse, value: unknown, status = 200): void {
  response.statusCode = status;
  response.setHeader("content-type", "application/json");
  response.end(JSON.stringify(value ?? null));
}

export function refuse(response: ServerResponse, { status, message }: Refusal): void {
  if (response.headersSent) return void response.destroy();
  // The openai and Anthropic clients heed this header.
  response.setHeader("x-should-retry", "false");
  sendJson(response, errorBody(`canarygate: ${message}`), status);
}

/** Past the limit the rest is read and dropped, so that the sender lives to see the refusal. */
export function readBody(message: IncomingMessage, limit: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const cut = () => reject(new Refusal(400, "a request's body was cut short"));
    if (message.destroyed) return cut();
    message.on("data", (chunk: Buffer) => {
      const fitted = size <= limit;
      size += chunk.length;
      if (size <= limit) chunks.push(chunk);
      else if (fitted) reject(new Refusal(413, `a request is larger than ${limit / 2 ** 20} MB, too large to scan`));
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
