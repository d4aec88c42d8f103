import http from "node:http";
import https from "node:https";
import { getProxyForUrl } from "proxy-from-env";
import { cached } from "../../core/cache.js";
import { Refusal, unescaped } from "../../stubs/exchange.js";
import type { ModelOptions } from "../types.js";

const KEPT_ALIVE = { keepAlive: true, timeout: 4000 };
const LOOPBACK = /^(127\.[\d.]+|\[::1\]|(.+\.)?localhost)$/;

/** The tap's connections to providers. They go through the proxy that the environment names, but never to loopback. */
export class Connections {
  private readonly agents = new Map<string, Promise<http.Agent>>();

  constructor(private readonly options: Pick<ModelOptions, "credential" | "warn">) {}

  to(url: URL): Promise<http.Agent> {
    return cached(this.agents, url.origin, () => this.open(url));
  }

  close(): void {
    for (const agent of this.agents.values())
      agent.then(
        (one) => one.destroy(),
        () => {},
      );
  }

  private async open(url: URL): Promise<http.Agent> {
    const isSecure = url.protocol === "https:";
    const proxy = LOOPBACK.test(url.hostname) ? undefined : this.proxyFor(url);
    if (!proxy) return new (isSecure ? https : http).Agent(KEPT_ALIVE);
    return isSecure
      ? new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, { keepAlive: true })
      : new (await import("http-proxy-agent")).HttpProxyAgent(proxy, { keepAlive: true });
  }

  private proxyFor(url: URL): URL | undefined {
    const named = getProxyForUrl(url.href);
    if (!named) return undefined;
    const variable = url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
    // A proxy that is named without a scheme speaks HTTP, as curl has it. The library takes the target's.
    const isSchemeGiven = Object.values(process.env).includes(named);
    const address = isSchemeGiven ? named : named.replace(/^https:/, "http:");
    if (!URL.canParse(address)) throw new Refusal(400, `${variable} is not a URL. Write it as http://HOST:PORT`);
    const proxy = new URL(address);
    for (const password of [proxy.password, unescaped(proxy.password)]) this.options.credential(password);
    if (/^https?:$/.test(proxy.protocol)) return proxy;
    this.options.warn(
      `the tap cannot use a ${proxy.protocol}// proxy, and goes without it. Name an HTTP proxy in ${variable}.`,
    );
    return undefined;
  }
}
