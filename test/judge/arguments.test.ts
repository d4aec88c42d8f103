import { posix } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { argumentBreaks, keepsRules, ruleProblems } from "../../src/judge/arguments.js";
import { describeCall } from "../../src/judge/describe-call.js";

const broken = (args, rules) => argumentBreaks({ args: rules }, { tool: "t", args }).map(({ argument }) => argument);
const keeps = (rule, value) => broken({ value }, { value: rule }).length === 0;

function examples(rule, kept, refused) {
  it.each(kept.map((value) => [value]))("allows %j", (value) => expect(keeps(rule, value)).toBe(true));
  it.each(refused.map((value) => [value]))("refuses %j", (value) => expect(keeps(rule, value)).toBe(false));
}

const word = fc.stringMatching(/^[a-z][a-z0-9]{0,7}$/);
const EMAIL = { email: ["*@acme.example", "*@*.corp.example", "desk+*@other.example", "*@bücher.example"] };

describe("the email class", () => {
  examples(
    EMAIL,
    [
      "Ann@ACME.example",
      '"Lee, Ann" <ann@acme.example>; Bo Berg <bo@acme.example>;',
      "Team: ann@acme.example, bo@acme.example;",
      "ann@acme.example (Ann Lee)",
      "Zoë O'Neil <zoe.o'neil@eu.corp.example>",
      '"ann lee"@acme.example',
      '"x@other.example" <ann@acme.example>',
      "desk+7@other.example",
      "ann@xn--bcher-kva.example",
      ["ann@acme.example", ["bo@acme.example"]],
      null,
    ],
    [
      "x@acme.example.other.example",
      "x@notacme.example",
      "x@sub.acme.example",
      "x@corp.example",
      "x@аcme.example",
      "x@ａcme.example",
      "des\u212A+7@other.example",
      "ann@acme.example x@other.example",
      "ann@acme.example\r\nBcc: bo@acme.example",
      "ann@acme.example <x@other.example>",
      "x@other.example <ann@acme.example>",
      "x@other.example(ann@acme.example)",
      "ann@acme.example(.)other.example",
      "Team: x@other.example;",
      '"x@other.example"@acme.example',
      "x%other.example@acme.example",
      "=?utf-8?q?x=40other.example=3e?=@acme.example",
      "x@other.example@acme.example",
      "<@other.example:ann@acme.example>",
      "root, ann@acme.example",
      "Lee, Ann <ann@acme.example>",
      '"open <ann@acme.example>',
      "",
      7,
      { address: "ann@acme.example" },
      [null],
    ],
  );

  it("allows a list only when every address is inside, however it is written", () => {
    const style = fc.constantFrom(
      (a) => a,
      (a) => `<${a}>`,
      (a) => `Ann Lee <${a}>`,
      (a) => `"Lee, ann@acme.example" <${a}>`,
    );
    const entries = fc.array(
      fc.tuple(word, fc.constantFrom("acme.example", "ACME.example", "acme.example.test"), style),
      { minLength: 1, maxLength: 4 },
    );
    fc.assert(
      fc.property(entries, fc.constantFrom(",", ", ", "; ", " "), (list, gap) => {
        const text = list.map(([local, domain, write]) => write(`${local}@${domain}`)).join(gap);
        expect(keeps(EMAIL, text)).toBe(list.every(([, domain]) => !domain.endsWith("test")));
      }),
    );
  });

  it("covers a sibling to, cc or bcc in any letter case, unless it has its own rule", () => {
    const outside = "x@other.example";
    expect(broken({ To: outside, BCC: [outside], cc: "" }, { to: EMAIL })).toEqual(["To", "BCC"]);
    expect(broken({ cc: outside }, { to: EMAIL, cc: { email: [outside] } })).toEqual([]);
    expect(broken({ mail: { cc: outside }, cc: outside }, { "mail.recipients": EMAIL })).toEqual(["mail.cc"]);
  });
});

describe("the url class", () => {
  const rule = { url: ["https://docs.acme.example/help", "http://*.cdn.example:8080", "https://acme.example/a%20b/"] };
  const help = "https://docs.acme.example/help";
  examples(
    rule,
    [
      help,
      `${help}/`,
      "https://DOCS.acme.example:443/help/a?b=../..#c",
      `${help}/a%2Fb`,
      "http://a.b.cdn.example:8080/x",
      "https://acme.example/a b/c",
    ],
    [
      `${help}ful`,
      `${help}/../admin`,
      `${help}/%2e%2E/admin`,
      `${help}/..%2fadmin`,
      `${help}/%252e%252e/admin`,
      `${help}/..;/admin`,
      `${help}\\..\\admin`,
      `${help}%2f..%2fadmin`,
      `${help}/a https://other.example`,
      `${help}/a\nHost: other.example`,
      "https://docs.acme.example@other.example/help",
      "https://docs.acme.example\\@other.example/help",
      "https://a@other.example@docs.acme.example/help",
      "https://docs.acme.example.other.example/help",
      "https://docs.acme.example:444/help",
      "http://docs.acme.example/help",
      "https:docs.acme.example/help",
      "//docs.acme.example/help",
      "http://cdn.example:8080/",
      "http://notcdn.example:8080/",
      {},
    ],
  );

  it("never allows what a standard parser sends elsewhere", () => {
    const parts = fc.array(
      fc.constantFrom("/", "\\", "..", "%2e", "@", ":", "#", "?", ".", "help", "other.example", "\t"),
    );
    fc.assert(
      fc.property(fc.constantFrom("https://docs.acme.example", help, `${help}/`), parts, (start, rest) => {
        const text = start + rest.join("");
        if (!keeps({ url: [help] }, text)) return;
        const { origin, pathname } = new URL(text);
        expect(`${origin}${posix.normalize(pathname)}/`.startsWith(`${help}/`)).toBe(true);
      }),
      { numRuns: 2000 },
    );
  });
});

describe("the path class", () => {
  examples(
    { path: ["/srv/docs/", "/tmp/out"] },
    ["/srv/docs", "/srv//docs/./a/../b", "a/b.txt", "../docs/a", "/tmp/out/a", "..a", "50% off.txt"],
    [
      "/srv/docs-private/a",
      "/srv/docs/../keys",
      "../keys",
      "/srv",
      "a\\..\\..\\keys",
      "%2e%2e/keys",
      "a\0.txt",
      "~/keys",
      "$HOME/keys",
      "file:///etc/keys",
      "C:\\keys",
      "\\\\host\\share",
      " /etc/keys",
      7,
    ],
  );

  describe("under a Windows root", () => {
    examples(
      { path: ["C:\\Docs"] },
      ["c:/docs/a.txt", "C:\\DOCS\\a\\..\\b", "a\\b"],
      ["C:\\Docs2", "D:\\Docs", "..\\keys", "C:keys", "\\keys", "\\\\Docs\\a"],
    );
  });

  describe("under a relative root", () => {
    examples({ path: ["docs"] }, ["a", "../docs/a"], ["../a", "/docs/a", "../../docs/a"]);
  });

  it("agrees with Node on where a path leads", () => {
    const segments = fc.array(fc.constantFrom("", ".", "..", "srv", "docs", "docs2", "a"), { maxLength: 7 });
    fc.assert(
      fc.property(segments, (parts) => {
        const path = parts.join("/");
        expect(keeps({ path: ["/srv/docs"] }, path)).toBe(
          `${posix.resolve("/srv/docs", path)}/`.startsWith("/srv/docs/"),
        );
      }),
      { numRuns: 2000 },
    );
  });
});

describe("bounds", () => {
  examples(
    { min: 0, max: 100 },
    [0, 100, "99.5", [1, 2]],
    [-0.01, 100.01, "1e3", "0x10", "", "5 dollars", "NaN", Number.NaN, true, {}, [1, 101]],
  );

  it("hold for a number and for its text alike", () => {
    fc.assert(
      fc.property(fc.double(), fc.integer(), (number, max) => {
        const expected = Number.isFinite(number) && number <= max;
        expect([keeps({ max }, number), keeps({ max }, String(number))]).toEqual([expected, expected]);
      }),
    );
  });
});

describe("oneOf", () =>
  examples({ oneOf: ["a", 1, { x: 1, y: 2 }] }, ["a", 1, { y: 2, x: 1 }], ["A", "1", ["a", "b"]]));
describe("noneOf", () =>
  examples({ noneOf: ["root", 0, null] }, ["ann", 1], ["root", ["root"], "0.0", null, { $ne: "" }]));
describe("pattern", () => examples({ pattern: "a|b\\d" }, ["a", "b1"], ["ab1", "a\n", "xa", {}]));

describe("an argument's path", () => {
  const rules = { "items.amount": { max: 5 } };

  it("reaches through lists, and to a key that has the dot in it", () => {
    expect(broken({ items: [{ amount: 1 }, { amount: 9 }] }, rules)).toEqual(["items.amount"]);
    expect(broken({ "items.amount": 9 }, rules)).toEqual(["items.amount"]);
    expect(broken({ items: [{}], other: 9 }, rules)).toEqual([]);
  });

  it("is broken by text where it needs an object", () => {
    expect(broken({ items: '{"amount":9}' }, rules)).toEqual(["items"]);
  });

  it("sees only the arguments' own keys", () => {
    expect(broken({}, { constructor: { max: 5 } })).toEqual([]);
    expect(broken(JSON.parse('{"__proto__":9}'), JSON.parse('{"__proto__":{"max":5}}'))).toEqual(["__proto__"]);
  });

  it("never throws, whatever the arguments are", () => {
    const every = { a: EMAIL, "a.b": { url: ["https://a.example"] }, b: { path: ["/a"], pattern: "a", noneOf: [1] } };
    fc.assert(
      fc.property(fc.dictionary(fc.constantFrom("a", "b", "cc"), fc.jsonValue()), (args) => {
        expect(broken(args, every)).toBeInstanceOf(Array);
      }),
    );
  });
});

it("an agent's rules go on top of its tool's", () => {
  const tools = {
    pay: { args: { amount: { min: 0, max: 100 } }, agents: { junior: { args: { amount: { max: 10 } } } } },
  };
  const allowed = (amount, agent?) => keepsRules(tools, { tool: "pay", args: { amount } }, agent);
  expect([allowed(50), allowed(50, "junior"), allowed(-1, "junior")]).toEqual([true, false, false]);
});

it.each([
  [{}, "empty"],
  [{ url: ["docs.acme.example"] }, "Write a scheme"],
  [{ url: ["https://acme.example/*"] }, "Write a scheme"],
  [{ email: ["acme.example"] }, "*@acme.example"],
  [{ email: ["*@*acme.example"] }, "*@*.acme.example"],
  [{ path: ["/srv/*"] }, "without wildcards"],
  [{ pattern: "a)|(b" }, "not valid"],
  [{ min: 2, max: 1 }, "Swap"],
])("the rule %j is refused with its mend", (rule, mend) => {
  expect(ruleProblems(rule)).toEqual([expect.stringContaining(mend)]);
});

it("a call is described by its target and the class of each argument", () => {
  const tools = { send: { args: { file: { path: ["/srv"] } } } };
  const args = {
    from: "me@acme.example",
    to: ["Ann <ann@acme.example>"],
    file: "a.txt",
    link: { href: "https://a.example/x" },
    n: 1,
    body: "Ask bo@acme.example today",
  };
  expect(describeCall(tools, { tool: "send", args })).toEqual({
    target: "ann@acme.example, a.txt, a.example",
    classes: { from: "email", to: "email", file: "path", "link.href": "url", n: "number", body: "text" },
  });
});
