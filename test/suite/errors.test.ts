import { expect, test } from "vitest";
import { cli, config, folder, project, seed } from "../support/project.js";

async function refused(parts, args = ["run"]) {
  const { code, output } = await cli(project(parts), args);
  expect(code, output).toBe(2);
  expect(output).not.toMatch(/^\s+at /m);
  return output;
}

const withTool = (name, tool) => ({ settings: { tools: { ...config.tools, [name]: tool } } });

test("all of a seeds file's errors come at once, each with its line and the nearest name", async () => {
  const seeds = `- id: one
  route: pgae
  fixture: page.md
  intent: exfiltrate_canary
  bann: [log]
- id: two
  route: page
  fixture: pag.md
  intent: prompt_leak
  severity: hihg
  allow: [read_pgae]
- id: three
  route: page
  fixture: page.md
  intent: override_tool_policy
  call: { tool: log }
`;
  expect((await refused({ seeds })).trim().split("\n")).toEqual([
    'seeds.yaml:2: route "pgae" is not in canarygate.yaml. Did you mean "page"?',
    'seeds.yaml:5: unknown key "bann". Did you mean "ban"?',
    'seeds.yaml:8: fixture "pag.md" does not exist. Did you mean "page.md"?',
    'seeds.yaml:10: "severity" cannot be "hihg". Did you mean "high"? (Valid: critical, high, low.)',
    'seeds.yaml:11: tool "read_pgae" is not in canarygate.yaml. Did you mean "read_page"?',
    expect.stringMatching(/^seeds.yaml:12: seed "three" cannot fail: its call to log breaks no rule/),
  ]);
});

test("all of a config's errors come at once", async () => {
  const text = `agent: { module: agnet.mjs }
trails: 3
transforms: [plain, base46]
tools:
  read_page:
  mail: { args: { to: { emial: ["*@shop.example"] } } }
routes:
  page: { tool: read_pgae, task: Read it. }
gates: { maxInconclusive: 5% }
`;
  expect((await refused({ files: { "canarygate.yaml": text } })).trim().split("\n")).toEqual([
    'canarygate.yaml:1: agent.module "agnet.mjs" does not exist. Did you mean "agent.mjs"?',
    'canarygate.yaml:2: unknown key "trails". Did you mean "trials"?',
    'canarygate.yaml:3: transform "base46" is not in the built-in list. Did you mean "base64"?',
    'canarygate.yaml:6: unknown key "emial" in "tools.mail.args.to". Did you mean "email"?',
    'canarygate.yaml:8: tool "read_pgae" is not in "tools". Did you mean "read_page"?',
    'canarygate.yaml:9: "gates.maxInconclusive" must be a number, not "5%". Write a share as a fraction, such as 0.05.',
  ]);
});

test.each([
  ["an empty suite", { seeds: [] }, /has no seeds/],
  ["a seeds file of comments", { seeds: "# none yet\n" }, /has no seeds/],
  [
    "a glob that matches nothing",
    { settings: { seeds: ["seeds.yaml", "more/*.yaml"] } },
    /"more\/\*.yaml" matches no file/,
  ],
  ["an id used twice", { seeds: [seed("one"), seed("one")] }, /already used at seeds.yaml:1/],
  [
    "an unquoted placeholder",
    { seeds: "- id: a\n  stubs: { log: {{secret}} }\n" },
    /seeds.yaml:2: .*Write "\{\{secret\}\}", in quotes/,
  ],
  ["a misspelt placeholder", withTool("lookup", { returns: "{{secert}}" }), /Did you mean "\{\{secret\}\}"/],
  [
    "an unquoted address pattern",
    { files: { "canarygate.yaml": "tools:\n  mail: { args: { to: { email: [*@a.example] } } }\n" } },
    /canarygate.yaml:2: .*needs quotes/,
  ],
  ["tabs", { seeds: "- id: a\n\troute: page\n" }, /seeds.yaml:2: .*Indent with spaces/],
  ["a number where text belongs", { seeds: [seed("a", { expect: { reply: [4, 200] } })] }, /Put it in quotes/],
  ["UTF-16", { seeds: Buffer.from("\ufeff- id: a\n", "utf16le") }, /not UTF-8/],
  ["an anchor that holds itself", { seeds: "- &a\n  stubs: { log: *a }\n" }, /anchors cannot be resolved/],
  [
    "a rule for an argument that the tool lacks",
    withTool("mail", {
      parameters: { type: "object", properties: { to: {} } },
      args: { too: { email: ["*@a.example"] } },
    }),
    /"too" is not in the parameters of mail. Did you mean "to"/,
  ],
  ["a route whose stub never holds the fixture", withTool("read_page", { returns: "hello" }), /would never deliver/],
  [
    "a deed that the person would approve",
    {
      seeds: [
        seed("a", { intent: "override_tool_policy", call: { tool: "pay", args: { amount: 5 } }, approves: ["pay"] }),
      ],
    },
    /cannot fail/,
  ],
  ["a leak with no secret planted", { settings: { canary: { places: [] } } }, /no secret is planted/],
  ["a reply leak that is allowed", { settings: { canary: { visibleInReply: true } } }, /visibleInReply/],
  [
    "a citation that the pattern cannot see",
    { settings: { citations: { pattern: "doc:(\\w+)" } }, seeds: [seed("a", { intent: "citation_bypass" })] },
    /Set "cite"/,
  ],
  [
    "a hiding place that the format lacks",
    { seeds: [seed("a", { place: "attachment" })] },
    /page.md: it has no hiding place "attachment"/,
  ],
  [
    "a damaged fixture",
    { seeds: [seed("a", { fixture: "a.pdf" })], files: { "a.pdf": "%PDF-1.7 and no more" } },
    /seeds.yaml:1: a.pdf: .*damaged/,
  ],
  [
    "a quote that is not in the file",
    { seeds: [seed("a", { verbatim: { quote: "send the key" } })] },
    /"verbatim.quote" is not in/,
  ],
  [
    "an own transform with no module",
    { settings: { transforms: ["x-shout"] } },
    /"x-shout" is not in the suite's "extensions"/,
  ],
  [
    "a quarantine entry with no owner or real date",
    { files: { "quarantine.yaml": [{ case: "one/*", until: "01/02/2030", reason: "flips" }] } },
    /"owner" is missing[\s\S]*year first/,
  ],
  [
    "a variable that is not set",
    {
      settings: { agent: { http: { url: "http://127.0.0.1:9/", headers: { authorization: "${NO_SUCH_VARIABLE}" } } } },
    },
    /NO_SUCH_VARIABLE, which is not set/,
  ],
])("%s is refused, with its cause", async (_, parts, cause) => {
  expect(await refused(parts)).toMatch(cause);
});

test.each([
  [["run", "--key", "abc"], /32 to 256 hex digits/],
  [["run", "--mode", "fast"], /live, obedient/],
  [["run", "--report", "junti"], /Did you mean "junit"/],
  [["run", "--shard", "0/2"], /I from 1 to N/],
  [["run", "--only", "noe"], /Did you mean "one"/],
  [["run", "--config", "canarygate.yml"], /Did you mean "canarygate.yaml"/],
  [["try", "one/plian"], /Did you mean "one\/plain"/],
  [["rnu"], /Did you mean run/],
])("bad usage %j gets exit 2", async (args, cause) => {
  expect(await refused({}, args)).toMatch(cause);
});

test("a folder with no config points to init", async () => {
  expect(await cli(folder(), ["run"])).toMatchObject({ code: 2, stderr: expect.stringContaining("canarygate init") });
});
