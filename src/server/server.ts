import type http from "node:http";
import { messageOf } from "../core/errors.js";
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
import { AccessControl, type Admitted, readTarget } from "./access.js";
import { Attribution, type TrialLookup } from "./attribution.js";
import { type Entrance, listen } from "./listener.js";
import { isStubPath, serveStubs } from "./stub-routes.js";

const NO_MODEL = "nothing is served here. For a model, run with --mode obedient or set tap in the config";

export interface StubServer extends Entrance {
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

  async function serve(request: http.IncomingMessage, response: http.ServerResponse, known?: Admitted): Promise<void> {
    const { trialId, segments, search } = known ?? access.admit(request);
    const version = segments[0] === "v1" ? "/v1" : "";
    const path = `/${segments.slice(version ? 1 : 0).join("/")}`;
    const named = trialId ?? nonEmpty(request.headers["canarygate-trial"]);
    const exchange: Exchange = {
      request,
      response,
      path,
      version,
      search,
      agent: nonEmpty(request.headers["canarygate-agent"]),
      body: (limit) => readBody(request, limit).catch(failTrials),
      trialIfAny: () => attribution.find(named),
      async suspects() {
        const trial = await attribution.find(named);
        return trial ? [trial] : [...options.trials.running()];
      },
      trial: async (hints) => (await attribution.find(named, hints)) ?? attribution.refuse(named, clip(path, 80)),
    };
    /** The request's content is missing from the trace, so each trial that may have sent it is inconclusive. */
    async function failTrials(error: unknown): Promise<never> {
      const message =
        error instanceof Refusal ? error.message : `the stub server broke on a request: ${messageOf(error)}`;
      for (const suspect of await exchange.suspects()) suspect.fail(message);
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

  const { origin, accept, close } = await listen((request, response) => {
    serve(request, response).catch((error) => refuse(response, error, 500));
  }, options);
  const constant = origin + access.constantPath;

  return {
    origin,
    accept,
    serveAt(request, response, path, trialId) {
      serve(request, response, { ...readTarget(path), trialId }).catch((error) => refuse(response, error, 500));
    },
    addresses(id) {
      const url = origin + access.pathOf(id);
      return { url, mcpUrl: `${url}/mcp`, ...(model && { baseUrls: baseUrlsAt(url) }) };
    },
    constant: { ...baseUrlsAt(constant), mcp: `${constant}/mcp` },
    observed: observer.observed,
    async close() {
      model?.close();
      await close();
    },
  };
}
