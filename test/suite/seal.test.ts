import path from "node:path";
import { expect, test } from "vitest";
import { loadSuite } from "../../src/suite/load.js";
import { config, project } from "../support/project.js";

const SEND = "POST https://api.mail.example/v1/send";
const tools = (more) => ({ tools: { ...config.tools, ...more } });
const load = async (settings) => loadSuite(path.join(project({ settings }), "canarygate.yaml"));

test.each([
  [
    "an address without a method",
    { sealed: true, ...tools({ a: { http: "https://a.example" } }) },
    "a method and a URL",
  ],
  ["an address with a pattern", { sealed: true, ...tools({ a: { http: `${SEND}/*` } }) }, "one exact address"],
  ["an address with a parameter", { sealed: true, ...tools({ a: { http: `${SEND}/:id` } }) }, "one exact address"],
  ["two tools at one address", { sealed: true, ...tools({ a: { http: SEND }, b: { http: `${SEND}/` } }) }, 'of "a"'],
  ["an address without a seal", tools({ a: { http: SEND } }), 'Add "sealed: true"'],
  ["a service that is not started", { sealed: true, agent: { http: { url: "http://localhost:1" } } }, "http.start"],
  ["a URL for a host", { sealed: { hosts: ["https://api.shop.example/v1"] } }, 'Write "api.shop.example"'],
])("%s is refused with the mend", async (_, settings, mend) => {
  await expect(load(settings)).rejects.toThrow(mend);
});

test("a faulty seal is not also reported as missing", async () => {
  const error = await load({ sealed: { host: ["a.example"] }, ...tools({ a: { http: SEND } }) }).catch((one) => one);
  expect(error.message).toContain("sealed");
  expect(error.message).not.toContain("sealed: true");
});

test("a host may be a name, a name's subdomains or an address", async () => {
  await expect(
    load({ sealed: { hosts: ["shop.example", "*.shop.example", "203.0.113.7", "::1"] } }),
  ).resolves.toBeDefined();
});
