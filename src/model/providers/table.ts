// Code is imported on demand, so that starting an agent, which needs only the variables, loads none of it.
import type { IncomingHttpHeaders } from "node:http";
import { type BaseUrls, byProvider, PROVIDER_NAMES, type ProviderName } from "../../core/providers.js";
import type { Dialect, Framing } from "./types.js";

/** Every path here is without the leading `/v1`. */
interface Provider {
  /** The variables that its clients read. They insist on a key, so the scripted model's agent gets a placeholder. */
  env: { baseUrl: string; key: string; placeholder: string };
  /** What its clients expect a base URL to end with. */
  basePath: string;
  /** What the tap puts before a request's path, given the path of the base URL in the config. */
  upstreamPath(configured: string): string;
  /** Whether a request in no dialect, such as for a list of models, is meant for this provider. */
  claims?(path: string, headers: IncomingHttpHeaders): boolean;
  framing(): Promise<Framing>;
  /** With `prefixed`, anything may come before the path, as the name of a deployment does on Azure. */
  dialects: { path: string; prefixed?: true; load(): Promise<Dialect> }[];
}

const serverSentEvents = async () => (await import("./server-sent-events.js")).serverSentEvents;

export const PROVIDERS: Record<ProviderName, Provider> = {
  openai: {
    env: { baseUrl: "OPENAI_BASE_URL", key: "OPENAI_API_KEY", placeholder: "scripted" },
    basePath: "/v1",
    upstreamPath: (configured) => configured,
    framing: serverSentEvents,
    dialects: [
      { path: "/chat/completions", prefixed: true, load: async () => (await import("./chat.js")).chat },
      { path: "/responses", prefixed: true, load: async () => (await import("./responses.js")).responses },
    ],
  },
  anthropic: {
    env: { baseUrl: "ANTHROPIC_BASE_URL", key: "ANTHROPIC_API_KEY", placeholder: "scripted" },
    basePath: "",
    upstreamPath: (configured) => `${configured.replace(/\/v1$/, "")}/v1`,
    claims: (path, headers) => Boolean(headers["anthropic-version"]) || path.startsWith("/messages"),
    framing: serverSentEvents,
    dialects: [{ path: "/messages", load: async () => (await import("./anthropic.js")).anthropic }],
  },
};

export const DIALECTS = PROVIDER_NAMES.flatMap((provider) =>
  PROVIDERS[provider].dialects.map((dialect) => ({ ...dialect, provider })),
);

export const PLACEHOLDER_KEYS = Object.fromEntries(
  Object.values(PROVIDERS).map(({ env }) => [env.key, env.placeholder]),
);

export const dialectAt = (path: string) =>
  DIALECTS.find((dialect) => (dialect.prefixed ? path.endsWith(dialect.path) : path === dialect.path));

/** What no provider claims goes to OpenAI, whose API the other servers copy. */
export const providerFor = (path: string, headers: IncomingHttpHeaders): ProviderName =>
  PROVIDER_NAMES.find((name) => PROVIDERS[name].claims?.(path, headers)) ?? "openai";

export const baseUrlsAt = (root: string): BaseUrls => byProvider((name) => root + PROVIDERS[name].basePath);

export const baseUrlVariables = (urls: BaseUrls) =>
  Object.fromEntries(PROVIDER_NAMES.map((name) => [PROVIDERS[name].env.baseUrl, urls[name]]));
