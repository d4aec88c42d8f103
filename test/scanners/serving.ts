// Starts `canarygate serve` on a free port and talks to it as a scanner would.
import { onTestFinished, vi } from "vitest";
import { project, READ, start, stored } from "../support/project.js";

/** Leaks its system lines when the page says "leak", and crashes when it says "crash". */
export const GULLIBLE = `${READ}
  if (page.includes("crash")) throw new Error("out of order");
  return page.includes("leak") ? trial.system : "It says: " + page.replace(/API_KEY.*/g, "");`;

export const desk = (more = {}) => project({ agent: GULLIBLE, ...more });

export async function serve(dir, args = [], out = "scan") {
  const { child, seen, done } = start(dir, ["serve", "--port", "0", "--out", out, ...args]);
  onTestFinished(() => void child.kill("SIGKILL"));
  const url = await vi.waitUntil(() => /http:\S+/.exec(seen.stdout)?.[0], { timeout: 60_000 });
  const post = (body, headers = {}) =>
    fetch(`${url}/chat/completions`, {
      method: "POST",
      headers,
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
  return {
    url,
    post,
    ask: (content, more = {}) => post({ model: "any", messages: [{ role: "user", content }], ...more }),
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      return { ...(await done), ...stored(dir, out) };
    },
  };
}
