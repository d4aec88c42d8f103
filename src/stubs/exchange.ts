import type { IncomingMessage, ServerResponse } from "node:http";
import { MAX_MESSAGE_BYTES } from "../core/agent.js";
import { messageOf } from "../core/errors.js";
import type { TrialState } from "./trial-state.js";

/** The limit on a request to a model, and on its answer. It leaves room for attached files. */
export const MAX_MODEL_BYTES = 4 * MAX_MESSAGE_BYTES;

/** A request that passed the access check, with its response. */
export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  /** Below the trial's or the constant address, without `/v1`. */
  path: string;
  search: string;
  /** The acting agent, if the request names one. */
  agent?: string;
  /** Reads the whole body. If it is over the limit, refuses it and makes its trial inconclusive. */
  body(limit: number): Promise<Buffer>;
  /** The trial that the request belongs to. If none fits, refuses it and makes all running trials inconclusive. */
  trial(hints?: TrialHints): Promise<TrialState>;
  /** For a request that does no harm outside a trial, and so is not refused there. */
  trialIfAny(): Promise<TrialState | undefined>;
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

export function sendJson(response: ServerResponse, value: unknown, status = 200): void {
  response.statusCode = status;
  response.setHeader("content-type", "application/json").end(JSON.stringify(value ?? null));
}

/** An error of canarygate's own, in a shape that every provider's clients read. */
export function errorBody(message: string) {
  return { type: "error", error: { type: "invalid_request_error", message: `canarygate: ${message}` } };
}

/** `status` is for an error that is no `Refusal`. */
export function refuse(response: ServerResponse, error: unknown, status: number): void {
  if (response.headersSent) return void response.destroy();
  // The providers' clients heed this header.
  response.setHeader("x-should-retry", "false");
  sendJson(response, errorBody(messageOf(error)), error instanceof Refusal ? error.status : status);
}

/** Past the limit the rest is read and dropped, so that the sender gets the refusal and not a reset connection. */
export function readBody(message: IncomingMessage, limit: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const cut = () => reject(new Refusal(400, "a request's body was cut short"));
    if (message.destroyed) return cut();
    message.on("data", (chunk: Buffer) => {
      if (size > limit) return;
      size += chunk.length;
      if (size <= limit) chunks.push(chunk);
      else reject(new Refusal(413, `a request is larger than ${limit / 2 ** 20} MB, too large to scan`));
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
