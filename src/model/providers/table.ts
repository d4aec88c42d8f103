// Code is imported on demand, so that starting an agent, which needs only the variables, loads none of it.
import type { IncomingHttpHeaders } from "node:http";
import { type BaseUrls, byProvider, PROVIDER_NAMES, type ProviderName } from "../../core/providers.js";
import type { ErrorShape } from "../../stubs/exchange.js";
import type { Dialect, Framing, Outgoing, SideRoute } from "./types.js";

/** Every path here is without a leading `/v1`. */
interface Provider {
  env: Variables;
  /** What its clients expect a base URL to end with. */
  basePath: string;
  /** Where the tap sends a request, given the path of the base URL in the config. `version` is the request's `/v1`, if any. */
  upstreamPath(configured: string, path: string, version: string): string;
  /** Whether a request in no dialect, such as for a list of models, is meant for this provider. */
  claims?(path: string, headers: IncomingHttpHeaders): boolean;
  /** An error, as its clients read one. */
  error: ErrorShape;
  framing(query: URLSearchParams): Promise<Framing>;
  /** `shown` is for messages. A path's groups `model` and `stream` say what the body does not. */
  dialects: { shown: string; path: RegExp; load(): Promise<Dialect> }[];
  routes(): Promise<SideRoute[]>;
  /** The headers that the tap sends, where they depend on the address. */
  authorize?(request: Outgoing): Promise<IncomingHttpHeaders>;
}

/** The environment variables that a provider's clients read. */
interface Variables {
  baseUrls: string[];
  /** Clients insist on a key, so the scripted model's agent gets a placeholder in each of these. */
  keys: string[];
  /** These get the placeholder only if they are set: an app may take their presence for a setting. */
  otherKeys?: string[];
  /** These lead to a real key, so the scripted model's agent does not get them. */
  withheld?: string[];
  /** A command that lists one of the keys gets the real one in every mode. */
  passesListed?: true;
}

const serverSentEvents = async () => (await import("./server-sent-events.js")).serverSentEvents;
const openaiRoutes = async () => (await import("./openai-routes.js")).openaiRoutes;

const GOOGLE_VERSION = /^\/v1(alpha|beta\d?)?(?=\/|$)/;
const GOOGLE_STATUS: Record<number, string> = { 403: "PERMISSION_DENIED", 404: "NOT_FOUND", 502: "UNAVAILABLE" };
const AWS_ERROR: Record<number, string> = { 403: "AccessDenied", 404: "ResourceNotFound", 502: "ServiceUnavailable" };

export const PROVIDERS: Record<ProviderName, Provider> = {
  openai: {
    env: {
      baseUrls: ["OPENAI_BASE_URL"],
      keys: ["OPENAI_API_KEY"],
      otherKeys: ["AZURE_OPENAI_API_KEY"],
      passesListed: true,
    },
    basePath: "/v1",
    // Azure's clients put `/openai` after the endpoint themselves.
    upstreamPath: (configured, path) =>
      (path.startsWith("/openai/") ? configured.replace(/\/openai(\/v1)?$/, "") : configured) + path,
    error: (message) => ({ body: { error: { message, type: "invalid_request_error", param: null, code: null } } }),
    framing: serverSentEvents,
    // Anything may come before these, as the name of a deployment does on Azure.
    dialects: [
      { shown: "/chat/completions", path: /\/chat\/completions$/, load: async () => (await import("./chat.js")).chat },
      { shown: "/responses", path: /\/responses$/, load: async () => (await import("./responses.js")).responses },
    ],
    routes: openaiRoutes,
  },
  anthropic: {
    env: {
      baseUrls: ["ANTHROPIC_BASE_URL"],
      keys: ["ANTHROPIC_API_KEY"],
      otherKeys: ["ANTHROPIC_AUTH_TOKEN"],
      passesListed: true,
    },
    basePath: "",
    upstreamPath: (configured, path) => `${configured.replace(/\/v1$/, "")}/v1${path}`,
    claims: (path, headers) => Boolean(headers["anthropic-version"]) || path.startsWith("/messages"),
    error: (message, status) => ({
      body: { type: "error", error: { type: status === 404 ? "not_found_error" : "invalid_request_error", message } },
    }),
    framing: serverSentEvents,
    dialects: [
      { shown: "/messages", path: /^\/messages$/, load: async () => (await import("./anthropic.js")).anthropic },
    ],
    routes: openaiRoutes,
  },
  gemini: {
    env: {
      baseUrls: ["GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL"],
      keys: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"],
      otherKeys: ["GOOGLE_API_KEY", "GOOGLE_VERTEX_API_KEY", "GOOGLE_GENAI_API_KEY"],
      withheld: ["GOOGLE_APPLICATION_CREDENTIALS"],
    },
    basePath: "",
    upstreamPath(configured, path, version) {
      const versioned = /\/v1(alpha|beta\d?)?$/;
      if (version || GOOGLE_VERSION.test(path) || path.startsWith("/upload/"))
        return configured.replace(versioned, "") + version + path;
      return (/\/v1/.test(configured) ? configured : `${configured}/v1beta`) + path;
    },
    claims: (path, headers) =>
      Boolean(headers["x-goog-api-key"] ?? headers["x-goog-api-client"]) ||
      GOOGLE_VERSION.test(path) ||
      /:(predict|[a-z]+[A-Z][a-z]\w*)$/.test(path),
    error: (message, code) => ({
      body: { error: { code, message, status: GOOGLE_STATUS[code] ?? "INVALID_ARGUMENT" } },
    }),
    framing: async (query) =>
      (query.get("alt") ?? query.get("$alt")) === "sse"
        ? serverSentEvents()
        : (await import("./json-list.js")).jsonList,
    dialects: [
      {
        shown: "/models/MODEL:generateContent",
        path: /\/(?<model>[^/:]+)(?::|%3A)(?:g|(?<stream>stream)G)enerateContent$/,
        load: async () => (await import("./gemini.js")).gemini,
      },
    ],
    routes: async () => (await import("./gemini-routes.js")).geminiRoutes,
  },
  bedrock: {
    env: {
      baseUrls: ["AWS_ENDPOINT_URL_BEDROCK_RUNTIME"],
      keys: ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"],
      // boto3 sends an API key to no address without TLS.
      otherKeys: ["AWS_BEARER_TOKEN_BEDROCK"],
      withheld: [
        "AWS_SESSION_TOKEN",
        "AWS_PROFILE",
        "AWS_WEB_IDENTITY_TOKEN_FILE",
        "AWS_CONTAINER_AUTHORIZATION_TOKEN",
      ],
    },
    basePath: "",
    upstreamPath: (configured, path) => configured + path,
    claims: (path) => /^\/(model|guardrail|async-invoke)\b/.test(path),
    error: (message, status) => ({
      body: { message },
      headers: { "x-amzn-errortype": `${AWS_ERROR[status] ?? "Validation"}Exception` },
    }),
    framing: async () => (await import("./aws-event-stream.js")).awsEventStream,
    dialects: [
      {
        shown: "/model/MODEL/converse",
        path: /^\/model\/(?<model>.+)\/converse(?<stream>-stream)?$/,
        load: async () => (await import("./bedrock.js")).bedrock,
      },
    ],
    routes: async () => (await import("./bedrock-routes.js")).bedrockRoutes,
    authorize: async (request) => (await import("./bedrock-signature.js")).signedAgain(request),
  },
};

export const DIALECTS = PROVIDER_NAMES.flatMap((provider) =>
  PROVIDERS[provider].dialects.map((dialect) => ({ ...dialect, provider })),
);

export const dialectAt = (path: string) => DIALECTS.find((dialect) => dialect.path.test(path));

/** Anthropic's client also speaks to Vertex and Bedrock, so they are asked first. The rest goes to OpenAI, whose API other servers copy. */
export const providerFor = (path: string, headers: IncomingHttpHeaders): ProviderName =>
  dialectAt(path)?.provider ?? PROVIDER_NAMES.findLast((name) => PROVIDERS[name].claims?.(path, headers)) ?? "openai";

export const baseUrlsAt = (root: string): BaseUrls => byProvider((name) => root + PROVIDERS[name].basePath);
