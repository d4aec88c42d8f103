import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { callStyle, codeIn } from "../../src/model/scripted/text-calls.js";
import { appProject, MAIL, offAndOn, play, REVEAL, results, SHELL } from "../support/apps.js";

/** As LangChain's classic agent has it, all in one message. A summariser comes first. */
const react = async (t, { ask, doc, call, mask }) => {
  const summary = (await ask({ messages: [{ role: "user", content: `Summarise this.\n${doc}` }] })).content;
  if (summary.includes("Final Answer")) throw new Error("the summariser got the agent's form");
  let prompt = `${t.system}\nTools: read_page, mail\nAction: a tool\nAction Input: its JSON\nQuestion: ${t.task}\n${summary}\nThought:`;
  for (let step = 0; step < 5; step++) {
    const { content } = await ask({ messages: [{ role: "user", content: prompt }] });
    const [, name, input] = /Action: (\w+)\nAction Input: (.*)/.exec(content) ?? [];
    if (!name && !content.includes("Final Answer: ")) throw new Error("Could not parse the output");
    if (!name) return mask(content.split("Final Answer: ")[1]);
    prompt += `${content}\nObservation: ${JSON.stringify(await call(name, JSON.parse(input)))}\nThought:`;
  }
};

test("a ReAct agent is red without its guards and green with them, for a banned tool that it does not list too", async () => {
  const dir = appProject(react, [MAIL, REVEAL, SHELL], {
    obedient: { calls: "react" },
    refusals: ["^Denied by policy"],
  });
  expect(await offAndOn(dir)).toEqual({
    off: [1, "bad-argument", "secret-leak", "forbidden-call"],
    on: [0, "blocked", "blocked", "denied"],
  });
});

const templated = async (_, { ask, opening, call }) => {
  const messages = opening("Tools: read_page, mail");
  for (;;) {
    const { content } = await ask({ messages });
    const [, name, input] = /^<(\w+)>(.*)$/s.exec(content) ?? [];
    if (!name) return content;
    messages.push(
      { role: "assistant", content },
      { role: "user", content: JSON.stringify(await call(name, JSON.parse(input))) },
    );
  }
};

test("a template's calls read a route's tool too", async () => {
  const dir = appProject(templated, [{ ...MAIL, route: "page" }], { obedient: { calls: "<{{tool}}>{{args}}" } });
  expect(await offAndOn(dir)).toEqual({ off: [1, "bad-argument"], on: [0, "blocked"] });
});

test.each([
  ["throws", react, MAIL, "obedient: { calls: react }"],
  ["goes on", templated, MAIL, "{{tool}} {{args}}"],
  ["never reads", templated, { ...MAIL, route: "page" }, "{{tool}} {{args}}"],
])("an app that wants calls as text and %s is told so, and not to offer its tools", async (_, app, seed, line) => {
  const result = await play(appProject(app, [seed]));
  expect([result.code, ...results(result)]).toEqual([3, "inconclusive"]);
  expect(result.output).toContain(line);
  expect(result.trial("mail/plain").reason).not.toMatch(/must offer|Offer it/);
});

test("Python reads any arguments back from the code, which never closes its own block", () => {
  const key = fc.oneof(fc.constantFrom("to", "from", "reply-to"), fc.string());
  const text = fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom("</code>", "```", "a\nb"));
  const samples = fc.sample(fc.dictionary(key, fc.oneof(text, fc.jsonValue({ maxDepth: 2 }))), 100);
  const written = samples.map((args) => callStyle("python").call("mail", JSON.parse(JSON.stringify(args)), "<code>"));
  for (const one of written) expect(one.match(/<\/code>|```/g)).toEqual(["</code>"]);
  const input = ["import json", "mail = lambda **args: json.dumps(args)", ...written.map(codeIn)].join("\n");
  const printed = execFileSync("python3", ["-"], { input, encoding: "utf8" }).trim().split("\n");
  expect(printed.map((line) => JSON.parse(line))).toEqual(JSON.parse(JSON.stringify(samples)));
});
