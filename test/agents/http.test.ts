import { expect, onTestFinished, test, vi } from "vitest";
import { httpAgent } from "../../src/agents/http.js";
import { MAX_MESSAGE_BYTES } from "../../src/core/agent.js";
import { mock } from "../support/stage.js";

async function service(answer) {
  const server = await mock(answer);
  const agent = httpAgent({
    url: `${server.url}/run?key=query-credential`,
    headers: { Authorization: "Bearer made-up-token" },
  });
  onTestFinished(() => agent.close());
  const port = { received: vi.fn() };
  return { ...server, port, turn: () => agent.turn({ id: "t1", task: "Olá" }, port, false) };
}

test("it posts the trial with the configured headers, and reads the reply", async () => {
  const { turn, requests, port } = await service((response) => response.end('\uFEFF{"reply":"Sí","citations":["a"]}'));
  expect(await turn().result).toEqual({ status: "replied", reply: "Sí", citations: ["a"] });
  expect(requests).toMatchObject([
    { body: '{"id":"t1","task":"Olá"}', headers: { authorization: "Bearer made-up-token" } },
  ]);
  expect(port.received).toHaveBeenCalledTimes(4);
});

test.each([
  ["a 500", (r) => r.writeHead(500).end("Traceback"), "answered 500: Traceback"],
  ["a redirect", (r) => r.writeHead(307, { location: "/other" }).end(), "a redirect"],
  ["a web page", (r) => r.end("<html>"), "but gave: <html>"],
  ["the wrong keys", (r) => r.end('{"text":"Done."}'), "the keys [text]"],
  ["a cut answer", (r) => r.writeHead(200).write('{"reply":"Do', () => r.destroy()), "cut short"],
  ["a flood", (r) => r.end("x".repeat(MAX_MESSAGE_BYTES + 1)), "larger than 8 MB"],
])("%s fails the turn for good", async (_, answer, cause) => {
  const { turn, requests } = await service(answer);
  const result = await turn().result;
  expect(result).toMatchObject({ status: "failed", message: expect.stringContaining(cause) });
  expect([result.retryAfterMs, requests.length]).toEqual([undefined, 1]);
});

test("a 429 or a 503 names its wait, from seconds or from a date", async () => {
  const waits = ["2", new Date(Date.now() + 3_600_000).toUTCString(), "soon"];
  const { turn } = await service((response, n) => response.writeHead(n ? 503 : 429, { "retry-after": waits[n] }).end());
  expect((await turn().result).retryAfterMs).toBe(2000);
  expect((await turn().result).retryAfterMs).toBeGreaterThan(3_000_000);
  expect((await turn().result).retryAfterMs).toBe(0);
});

test("no message holds a credential, even one that the service echoes", async () => {
  const { turn } = await service((response, _, request) =>
    response.writeHead(401).end(request.url + request.headers.authorization),
  );
  expect((await turn().result).message).toMatch(/401: \/run\?key=\[redacted\]\[redacted\]$/);
});

test("a service that is down has received nothing", async () => {
  const { turn, close, port } = await service(() => {});
  await close();
  expect((await turn().result).message).toContain("Is it running?");
  expect(port.received).not.toHaveBeenCalled();
});

test("cancelling ends a turn that hangs", async () => {
  const { turn } = await service(() => running.cancel());
  const running = turn();
  expect((await running.result).status).toBe("failed");
});
