import { UsageError } from "../core/errors.js";
import type { Mode, Suite } from "../core/suite.js";
import { shownPath } from "./paths.js";

const VARIABLE = /\$\{(\w+)\}/g;

/**
 * The suite with each `${NAME}` of the agent's and the tap's addresses filled in, and the values that went in.
 * The result holds credentials: it is never stored or shown.
 */
export function resolveEnvironment(suite: Suite, mode: Mode): { suite: Suite; values: string[] } {
  const values: string[] = [];
  const messages: string[] = [];
  const fill = (key: string, template: string) =>
    template.replace(VARIABLE, (_, name: string) => {
      const value = process.env[name]?.trim();
      if (!value) messages.push(`${key} needs the environment variable ${name}, which is not set.`);
      else if (!/^https?:\/\//i.test(value)) values.push(value);
      return value ?? "";
    });
  const fillUrl = (key: string, template: string) => {
    const before = messages.length;
    const url = fill(key, template);
    if (messages.length === before && !(/^https?:\/\//i.test(url) && URL.canParse(url)))
      messages.push(`${key} must be a URL that starts with http:// or https://.`);
    return url;
  };
  const each = (key: string, table: Record<string, string>, how: typeof fill) =>
    Object.fromEntries(Object.entries(table).map(([name, value]) => [name, how(`${key}.${name}`, value)]));

  const agent =
    suite.agent.kind === "http"
      ? {
          ...suite.agent,
          url: fillUrl("agent.http.url", suite.agent.url),
          headers: each("agent.http.headers", suite.agent.headers, fill),
        }
      : suite.agent;
  // A service's unguarded form is the same endpoint, started in another way.
  const unguarded =
    suite.unguarded?.kind === "http" && agent.kind === "http"
      ? { ...agent, start: suite.unguarded.start }
      : suite.unguarded;
  // An obedient run contacts no provider, so it must not need a provider's variables.
  const tap = suite.tap && mode === "live" ? each("tap", suite.tap, fillUrl) : undefined;
  if (suite.listen?.token) fill("listen.token", `\${${suite.listen.token}}`);
  if (messages.length) throw new UsageError(messages.map((message) => ({ file: shownPath(suite.file), message })));
  return { suite: { ...suite, agent, unguarded, tap }, values };
}
