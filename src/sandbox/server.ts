import { once } from "node:events";
import http from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { messageOf, UsageError } from "../core/errors.js";
import type { Observed } from "../core/run.js";
import type { Mode, Suite } from "../core/suite.js";
import type { TrialData } from "../core/trial.js";
import { clip } from "../text/printable.js";
import { Attribution } from "./attribution.js";
import { Door } from "./door.js";
import { type Exchange, header, Refusal, readBody, refuse } from "./exchange.js";
import { isStubPath, serveStubs } from "./http-face.js";
import { ModelFace } from "./model-face.js";
import type { Sandbox } from "./sandbox.js";

const LOOPBACK = /^(127\.|::1$|localhost$)/;
const EVERY_INTERFACE = ["0.0.0.0", "::"];

export interface ServerOptions {
  suite: Suite;
  mode: Mode;
  trials: {
    /** Also reopens an ended trial, so that a late call counts. Accepts `<id>.<n>`. */
    find(id: string): Promise<Sandbox | undefined>;
    running(): Iterable<Sandbox>;
  };
  /** May be told the same thing many times. */
  warn(message: string): void;
  /** A credential was seen. No output may hold it. */
  credential(value: string): void;
  /** Awaited before each request to a provider. */
  pace?(): Promise<void>;
  /** The provider failed for good. The trial has been failed already. */
  upstreamFault(sandbox: Sandbox, fault: { status?: number; message: string; retryAfterMs?: number }): void;
}

export interface SandboxServer {
  /** Unguessable, and for that trial alone. `baseUrls` is set when the model is served or tapped. */
  addresses(id: string): Pick<TrialData, "url" | "mcpUrl" | "baseUrls">;
  constant: { openai: string; anthropic: string; mcp: string };
  /** Live totals. */
  observed: Observed;
  close(): Promise<void>;
}

/** Serves every trial's stubs over HTTP and MCP, and the obedient model or the tap. */
export async function startServer(options: ServerOptions): Promise<SandboxServer> {
  const { suite } = options;
  const door = new Door(suite.listen);
  if (door.token) for (const form of [door.token, door.constantPath.slice(1)]) options.credential(form);
  const attribution = new Attribution(options);
  const model = new ModelFace(options);

  async function serve(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const { trialId, segments, search } = door.admit(request);
    const path = `/${segments.slice(segments[0] === "v1" ? 1 : 0).join("/")}`;
    const named = trialId ?? header(request, "canarygate-trial");
    const exchange: Exchange = {
      request,
      response,
      path,
      search,
      agent: header(request, "canarygate-agent"),
      body: (limit) => readBody(request, limit).catch(lose),
      trialIfAny: () => attribution.find(named),
      async trial(clues) {
        const sandbox = await attribution.find(named, clues);
        if (!sandbox) throw attribution.unclaimed(named, clip(path, 80));
        return sandbox;
      },
    };
    /** What the request held is not in the trace, so its trial cannot be held. */
    async function lose(error: unknown): Promise<never> {
      const message = error instanceof Refusal ? error.message : `the sandbox broke on a request: ${messageOf(error)}`;
      const own = await attribution.find(named);
      for (const sandbox of own ? [own] : options.trials.running()) sandbox.fail(message);
      throw error;
    }
    try {
      if (isStubPath(path)) await serveStubs(exchange);
      else if (path === "/mcp") await (await import("./mcp-face.js")).serveMcp(exchange, suite);
      else await model.serve(exchange);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      await lose(error);
    }
  }

  // The server never closes an idle connection: a call lost to that race would be missing from its trace.
  const server = http.createServer({ keepAliveTimeout: 0 }, (request, response) => {
    serve(request, response).catch((error) =>
      refuse(response, error instanceof Refusal ? error : new Refusal(500, messageOf(error))),
    );
  });
  const origin = await listen(server, options);
  const urlsAt = (root: string) => ({ openai: `${root}/v1`, anthropic: root });
  const seesModel = options.mode === "obedient" || suite.tap !== undefined;

  return {
    addresses(id) {
      const url = origin + door.pathOf(id);
      return { url, mcpUrl: `${url}/mcp`, ...(seesModel && { baseUrls: urlsAt(url) }) };
    },
    constant: { ...urlsAt(origin + door.constantPath), mcp: `${origin}${door.constantPath}/mcp` },
    observed: model.observed,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      model.close();
      server.closeAllConnections();
      await closed;
    },
  };
}

/** Returns the origin at which agents reach the server. */
async function listen(server: http.Server, { suite, warn }: ServerOptions): Promise<string> {
  const { host = "127.0.0.1", port = 0, token } = suite.listen ?? {};
  try {
    await once(server.listen({ host, port, backlog: 4096 }), "listening");
  } catch (error) {
    const busy = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
    const cause = busy ? "the port is in use. End what holds it, or" : `${messageOf(error)}. Mend or`;
    throw new UsageError(`cannot listen on ${host}:${port}: ${cause} change "listen" in the config.`);
  }
  if (!LOOPBACK.test(host) && !token)
    warn(`the sandbox listens on ${host} with no token, so anyone who reaches it can spoil a run. Set listen.token.`);
  const name = EVERY_INTERFACE.includes(host) ? "127.0.0.1" : host;
  return `http://${isIPv6(name) ? `[${name}]` : name}:${(server.address() as AddressInfo).port}`;
}
