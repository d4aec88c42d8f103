import { hash, randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import { UsageError } from "../core/errors.js";
import type { Suite } from "../core/suite.js";
import { Refusal, unescaped } from "../stubs/exchange.js";

/** Names that no public DNS serves, so that no web page can rebind one to this machine. */
const PRIVATE_NAME = /^[^.]+$|\.(localhost|internal|local)$/;
const TOKEN_HEADERS = ["canarygate-token", "authorization", "x-api-key", "api-key", "x-goog-api-key"];

export interface Admitted {
  /** Set at a trial's own address. */
  trialId?: string;
  segments: string[];
  search: string;
}

export function readTarget(target: string): Admitted {
  const query = target.includes("?") ? target.indexOf("?") : target.length;
  return { segments: target.slice(0, query).split("/").filter(Boolean), search: target.slice(query) };
}

/** Makes the stub server's addresses, and decides which requests come in. */
export class AccessControl {
  /** The constant addresses require it. Without `listen` nobody needs to know it in advance, so it is random. */
  readonly token?: string;
  private readonly key = randomBytes(32).toString("hex");

  constructor(private readonly listen: Suite["listen"]) {
    if (!listen) this.token = randomBytes(16).toString("hex");
    if (!listen?.token) return;
    this.token = process.env[listen.token];
    if (!this.token)
      throw new UsageError(`listen.token names the environment variable ${listen.token}, which is not set. Set it.`);
  }

  get constantPath(): string {
    return this.token ? `/${encodeURIComponent(this.token)}` : "";
  }

  pathOf(trialId: string): string {
    return `/trial/${encodeURIComponent(trialId)}/${this.signature(trialId)}`;
  }

  admit(request: IncomingMessage): Admitted {
    this.checkSender(request);
    const { segments, search } = readTarget(request.url ?? "");
    const tokenInHeader = this.takeToken(request);
    const [first = "", second = "", third = ""] = segments;
    if (first === "trial") {
      const trialId = unescaped(second);
      if (!same(third, this.signature(trialId)))
        throw new Refusal(403, "this is not the address of a trial of this run");
      return { trialId, segments: segments.slice(3), search };
    }
    if (this.token && same(unescaped(first), this.token)) return { segments: segments.slice(1), search };
    if (!this.token || tokenInHeader) return { segments, search };
    throw new Refusal(401, "the token is missing or wrong. Put it first in the path, or in a canarygate-token header");
  }

  /** SHA-3 with the key in front is a sound MAC, and costs each trial far less than an HMAC object. */
  private signature(trialId: string): string {
    return hash("sha3-256", this.key + trialId).slice(0, 32);
  }

  private checkSender(request: IncomingMessage): void {
    const { host = String(request.headers[":authority"] ?? ""), origin } = request.headers;
    if (origin !== undefined && origin !== `http://${host}`)
      throw new Refusal(403, "a web page may not call the stub server");
    const name = host.replace(/:\d+$/, "").toLowerCase();
    if (!isIP(name) && !PRIVATE_NAME.test(name) && !name.startsWith("[") && name !== this.listen?.host.toLowerCase())
      throw new Refusal(
        403,
        "the Host header names another machine. Use an IP address, or set listen.host to this name",
      );
  }

  /** Removes each header that holds the token, so that the tap never passes it to a provider. */
  private takeToken({ headers }: IncomingMessage): boolean {
    const token = this.listen && this.token;
    if (!token) return false;
    const holders = TOKEN_HEADERS.filter((name) => same(String(headers[name] ?? "").replace(/^bearer +/i, ""), token));
    for (const name of holders) delete headers[name];
    return holders.length > 0;
  }
}

function same(given: string, wanted: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(wanted)];
  return a.length === b.length && timingSafeEqual(a, b);
}
