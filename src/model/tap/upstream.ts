import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { pipeline, type Readable, type Transform } from "node:stream";
import zlib from "node:zlib";
import { own } from "../../core/json.js";
import type { ProviderName } from "../../core/providers.js";
import { type Exchange, Refusal, unescaped } from "../../stubs/exchange.js";
import { PROVIDERS } from "../providers/table.js";
import type { ModelOptions } from "../types.js";

/** Headers that describe one connection or one encoding of a body, and canarygate's own. */
const NOT_PASSED =
  /^(host|connection|keep-alive|te|trailer|upgrade|expect|origin|transfer-encoding|content-length|content-encoding|accept-encoding|proxy-.*|canarygate-.*)$/;
const CREDENTIAL = /authorization|cookie|key|token|secret|signature|^sig$/i;
/** Anything shorter is a placeholder, and redacting it would mangle ordinary text. */
const MIN_CREDENTIAL = 8;
const IDLE_MS = 4000;
const DECODERS: Record<string, () => Transform> = {
  gzip: zlib.createGunzip,
  deflate: zlib.createInflate,
  br: zlib.createBrotliDecompress,
};

export interface Answer {
  status: number;
  headers: http.IncomingHttpHeaders;
  /** Decompressed. */
  body: Readable;
}

/** The providers behind the tap. */
export class Upstream {
  private readonly agents = {
    http: new http.Agent({ keepAlive: true, timeout: IDLE_MS }),
    https: new https.Agent({ keepAlive: true, timeout: IDLE_MS }),
  };

  constructor(private readonly options: ModelOptions) {}

  /** Where a request goes. The config gives each base URL as that provider's own clients take it. */
  target(provider: ProviderName, { path, search }: Exchange): URL {
    const base = this.options.suite.tap?.[provider];
    if (!base) throw new Refusal(501, `the agent asked for ${provider}'s API. Set tap.${provider} to its base URL`);
    const url = new URL(base);
    const fullPath = PROVIDERS[provider].upstreamPath(url.pathname.replace(/\/+$/, "")) + path;
    url.pathname = fullPath;
    // The setter resolves `..`, which would lead out of the configured base.
    if (url.pathname !== fullPath) throw new Refusal(400, "the tap passes on plain paths only");
    for (const [name, value] of new URLSearchParams(search)) url.searchParams.set(name, value);
    return url;
  }

  async send(url: URL, { request }: Exchange, bytes: Buffer, signal: AbortSignal): Promise<Answer> {
    const headers = { ...passed(request.headers), "accept-encoding": "identity" };
    this.noteCredentials(url, headers);
    const [client, agent] = url.protocol === "https:" ? [https, this.agents.https] : [http, this.agents.http];
    const sent = client.request(url, { method: request.method, headers, agent, signal });
    // Once the answer has begun, a fault shows in its body.
    sent.on("error", () => {}).end(bytes);
    const [response] = (await once(sent, "response")) as [http.IncomingMessage];
    // Some gateways compress whatever was asked for.
    const decoder = own(DECODERS, response.headers["content-encoding"]?.toLowerCase() ?? "");
    const body = decoder ? pipeline(response, decoder(), () => {}) : response;
    return { status: response.statusCode ?? 502, headers: passed(response.headers), body };
  }

  close(): void {
    for (const agent of Object.values(this.agents)) agent.destroy();
  }

  private noteCredentials(url: URL, headers: http.IncomingHttpHeaders): void {
    const named = [...Object.entries(headers), ...url.searchParams].filter(([name]) => CREDENTIAL.test(name));
    const values = named.map(([, value]) => String(value).replace(/^(bearer|basic) +/i, ""));
    for (const value of [...values, unescaped(url.password)])
      if (value.length >= MIN_CREDENTIAL) this.options.credential(value);
  }
}

function passed(headers: http.IncomingHttpHeaders): http.IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !NOT_PASSED.test(name)));
}
