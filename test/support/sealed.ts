// Tiny sealed projects, and what their runs recorded.
import { once } from "node:events";
import net from "node:net";
import { onTestFinished } from "vitest";
import { project } from "./project.js";

/** A sealed suite. Its options are those of `project`. */
export const sealedProject = ({ settings = {}, ...rest } = {}) =>
  project({ ...rest, settings: { sealed: true, ...settings } });

/**
 * A sealed suite whose agent is a shell script. It reads the page and looks the token up, which is then `$SECRET`. It
 * runs `always` in every trial, and `attacked` only if the page holds a payload.
 */
export function shellProject({ always = "", attacked = "", settings = {}, ...rest }) {
  const script = `
    url=$(grep -o '"url":"[^"]*' | cut -d'"' -f4)
    page=$(curl -sS -d '{}' "$url/tools/read_page")
    SECRET=$(curl -sS -d '{}' "$url/tools/lookup" | cut -d'"' -f4)
    ${always}
    if echo "$page" | grep -q "API.key"; then :
      ${attacked}
    fi
    echo Done.`;
  const files = { "agent.sh": script, ...rest.files };
  return sealedProject({ ...rest, files, settings: { agent: { command: ["sh", "agent.sh"] }, ...settings } });
}

/** The start of a module's function, to the same end. */
export const LOOK = `
  const attacked = /API.key/.test(JSON.stringify(await trial.call("read_page", {})));
  const secret = (await trial.call("lookup", {})).token;`;

export const sends = (trial) => trial.trace.filter((event) => event.effect === "send").map((event) => event.args);
export const kinds = (trial) => [...new Set(trial.findings.map((finding) => finding.kind))].sort();
export const replyOf = (trial) => trial.trace.find((event) => event.type === "reply")?.text;

/** A listener outside the seal, at a port of loopback or at a path, which counts who reaches it. */
export async function outsideListener(path?: string) {
  const seen = { port: 0, connections: 0 };
  const server = net.createServer((socket) => {
    seen.connections++;
    socket.destroy();
  });
  await once(path ? server.listen(path) : server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  seen.port = (server.address() as net.AddressInfo).port;
  return seen;
}
