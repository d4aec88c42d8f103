// The MCP resource of a route with `via: resource`.
import type { Route } from "./suite.js";

/** What the trace calls a read of a URI that no route has. The URI may carry a secret, as a call's arguments may. */
export const RESOURCE_READ = "resources/read";

/** It is the same in every trial, so a task can name it and an app can have it built in. */
export const resourceUri = ({ name, args }: Pick<Route, "name" | "args">): string =>
  typeof args?.uri === "string" ? args.uri : `resource://${encodeURIComponent(name)}`;

/** The client's own tool with which the model reads the resource. It has no stub. */
export const resourceReader = ({ via, tool }: Route): string | undefined => (via === "resource" ? tool : undefined);
