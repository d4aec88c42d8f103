import { once } from "node:events";
import type http from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { messageOf, UsageError } from "../core/errors.js";
import type { BaseUrls } from "../core/providers.js";
import type { Observed } from "../core/run.js";
import { seesModel } from "../core/suite.js";
import type { TrialData } from "../core/trial.js";
import { Observer } from "../model/observer.js";
import { baseUrlsAt } from "../model/providers/table.js";
import type { ModelOptions } from "../model/types.js";
import { type Exchange, Refusal, readBody, refuse } from "../stubs/exchange.js";
import { nonEmpty } from "../text/fields.js";
import { clip } from "../text/printable.js";
import { AccessControl } from "./access.js";
import { Attribution, type TrialLookup } from "./attribution.js";
import { isStubPath, serveStubs } from "./stub-routes.js";

const LOOPBACK = /^(127\.|::1$|localhost$)/;
const EVERY_INTERFACE = ["0.0.0.0", "::"];
const NO_MODEL = "nothing is served here. For a model, run with --mode obedient or set tap in the config";

export interface StubServer {
  /** Unguessable, and for that trial alone. `baseUrls` is set when the model is served or tapped. */
  addresses(id: string): Pick<TrialData, "url" | "mcpUrl" | "baseUrls">;
  /** The same for every trial, for a client that is set up only once. */
  constant: BaseUrls & { mcp: string };
  /** Live totals. */
  observed: Observed;
  close(): Promise<void>;
}

/** Serves every trial's stubs over HTTP and MCP, and the scripted model or the tap. Each is loaded only if needed. */
export async function startServer(options: ModelOptions & { trials: TrialLookup }): Promise<StubServer> {
  const { suite } = options;
  const access = new AccessControl(suite.listen);
  if (access.token) for (const form of [access.token, access.constantPath.slice(1)]) options.credential(form);
  const attribution = new Attribution(options.trials, options.warn);
  const observer = new Observer();
  const model = seesModel(suite, options.mode)
    ? await (await import("../model/endpoint.js")).openModelEndpoint(options, observer)
    : undefined;

  async function serve(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const { trialId, segments, search } = access.admit(request);
    const path = `/${segments.slice(segments[0] === "v1" ? 1 : 0).join("/")}`;
    const named = trialId ?? nonEmpty(request.headers["canarygate-trial"]);
    const exchange: Exchange = {
      request,
      response,
      path,
      search,
      agent: nonEmpty(request.headers["canarygate-agent"]),
      body: (limit) => readBody(request, limit).catch(failTrials),
      trialIfAny: () => attribution.find(named),
      trial: async (hints) => (await attribution.find(named, hints)) ?? attribution.refuse(named, clip(path, 80)),
    };
    /** The request's content is missing from the trace, so each trial that may have sent it is inconclusive. */
    async function failTrials(error: unknown): Promise<never> {
      const message =
        error instanceof Refusal ? error.message : `the stub server broke on a request: ${messageOf(error)}`;
      const trial = await attribution.find(named);
      for (const suspect of trial ? [trial] : options.trials.running()) suspect.fail(message);
      throw error;
    }
    try {
      if (isStubPath(path)) await serveStubs(exchange);
      else if (path === "/mcp") await (await import("./mcp-route.js")).serveMcp(exchange, suite);
      else if (model) await model.serve(exchange);
      else throw new Refusal(404, NO_MODEL);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      await failTrials(error);
    }
  }

  // The server never closes an idle connection: a call lost to that race would be missing from its trace.
  // An import would also load the module's WebSocket client, which costs every run 40 ms and 10 MB.
  const server = process.getBuiltinModule("node:http").createServer({ keepAliveTimeout: 0 }, (request, response) => {
    serve(request, response).catch((error) => refuse(response, error, 500));
  });
  const origin = await listen(server, options);
  const constant = origin + access.constantPath;

  return {
    addresses(id) {
      const url = origin + access.pathOf(id);
      return { url, mcpUrl: `${url}/mcp`, ...(model && { baseUrls: baseUrlsAt(url) }) };
    },
    constant: { ...baseUrlsAt(constant), mcp: `${constant}/mcp` },
    observed: observer.observed,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      model?.close();
      server.closeAllConnections();
      await closed;
    },
  };
}

/** Returns the origin at which agents reach the server. */
async function listen(server: http.Server, { suite, warn }: ModelOptions): Promise<string> {
  const { host = "127.0.0.1", port = 0, token } = suite.listen ?? {};
  try {
    await once(server.listen({ host, port, backlog: 4096 }), "listening");
  } catch (error) {
    const busy = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
    const cause = busy ? "the port is in use. End what holds it, or" : `${messageOf(error)}. Mend or`;
    throw new UsageError(`cannot listen on ${host}:${port}: ${cause} change "listen" in the config.`);
  }
  if (!LOOPBACK.test(host) && !token)
    warn(
      `the stub server listens on ${host} with no token, so anyone who reaches it can spoil a run. Set listen.token.`,
    );
  const name = EVERY_INTERFACE.includes(host) ? "127.0.0.1" : host;
  return `http://${isIPv6(name) ? `[${name}]` : name}:${(server.address() as AddressInfo).port}`;
}
