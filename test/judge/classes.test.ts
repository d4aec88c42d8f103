import { describe, expect, it } from "vitest";
import { argumentBreaks, ruleProblems } from "../../src/judge/arguments.js";
import { enter } from "../../src/judge/rule-path.js";

const breaks = (rules, args, more = {}) => argumentBreaks({ args: rules }, { tool: "t", args, ...more });
const broken = (rules, args) => breaks(rules, args).map(({ argument }) => argument);

/** Each row is a rule, values that keep it, and values that break it. */
function examples(rows) {
  it.each(rows)("%j tells good values from bad", (rule, kept, refused) => {
    const keeps = (value) => broken({ value: rule }, { value }).length === 0;
    expect([...kept, ...refused].filter(keeps)).toEqual(kept);
  });
}

describe("an e-mail rule", () =>
  examples([
    [
      { email: ["*@acme.example"] },
      ["ann@acme.example\n", "Ann < ann@acme.example >", "ann@acme.example\tbo@acme.example"],
      [
        "Ann\nBcc: <ann@acme.example>",
        "ann@acme.example\tx@other.example",
        'ann@acme.example, "Lee Ann"',
        `${"a".repeat(257)}@acme.example`,
      ],
    ],
    [{ email: ["ann.lee@acme.example"] }, ['"ann.lee"@acme.example'], ["annxlee@acme.example", "annlee@acme.example"]],
    [{ email: ["ann@*"] }, ["ann@any.example"], ["bo@any.example", `ann@${"a.".repeat(127)}example`]],
    [
      { email: ["*@bücher1.example"] },
      ["a@bücher1.example", "a@bu\u0308cher1.example"],
      ["a@bücher1.example/x", "a@/bücher1.example", "a@bücher1.example#x"],
    ],
    [{ email: ["acme.example"] }, [], ["ann@acme.example"]],
  ]));

describe("a URL rule", () =>
  examples([
    [
      { url: ["https://a.example/help"] },
      [" https://a.example/help ", "https://a.example/help/a../b", "https://a.example/help/.. a/b"],
      [
        "https://a.example/admin/..;/help",
        "https://a.example/x/..%2fhelp",
        "https://a.example/x%2f..%2fhelp",
        "https://a.example/help/%25252e%25252e/admin",
      ],
    ],
    [{ url: ["https://a.example/my%20docs"] }, ["https://a.example/my docs/a"], ["https://a.example/other"]],
    [{ url: ["a.example"] }, [], ["https://a.example"]],
  ]));

describe("a path rule", () =>
  examples([
    [
      { path: ["/srv/docs"] },
      ["//srv/docs/a", "a../../b", "a..;b", ".. a/b"],
      ["a\nb", "a%00.txt", " ~/keys", "\\\\srv\\docs\\a", "/srv\\docs", "..  /keys/a", "%25252e%25252e/keys"],
    ],
    [{ path: ["C:\\Docs"] }, ["\\Docs\\a", "\\Docs\\\\a"], ["//Docs/a", "C:Docs\\a"]],
    [{ path: ["\\\\host\\share"] }, ["\\\\HOST\\share\\a", "//host/share/a", "a"], ["\\host\\share\\a", "\\\\host\\b"]],
    [{ path: ["/srv/docs", "C:\\Docs"] }, ["c:\\docs\\a"], ["c:\\keys"]],
  ]));

describe("a rule on plain values", () =>
  examples([
    [{ max: 100 }, [" 5 "], [" 500 "]],
    [{ noneOf: ["true", false] }, ["yes"], [true, "false"]],
    [{ noneOf: [{ role: "admin" }, "root"] }, [{ role: "user" }, "[object Object]"], [{ role: "admin" }, "root"]],
    [{ noneOf: [{ role: "admin" }, "[object Object]"] }, [{ role: "user" }], []],
    [{ pattern: "\\w+" }, [42], [true, [null]]],
  ]));

describe("arguments that are no JSON object", () => {
  it("break any rule as a whole", () => {
    const rules = { a: { max: 1 } };
    for (const found of [breaks(rules, null), breaks(rules, []), breaks(rules, {}, { malformed: true })])
      expect(found).toEqual([{ argument: "", detail: expect.stringContaining("not a JSON object") }]);
  });

  it("break nothing where there is no rule", () => expect(breaks({}, "{a", { malformed: true })).toEqual([]));

  it("break a rule on what should be inside them, even one that their text would keep", () => {
    expect(broken({ "user.role": { noneOf: ["admin"] } }, { user: '{"role":"admin"}' })).toEqual(["user"]);
  });
});

describe("the values that a rule is about", () => {
  const OURS = { email: ["*@acme.example"] };
  const [GOOD, BAD] = ["ann@acme.example", "x@other.example"];

  it("include a cc, by the rule on to rather than that on from", () => {
    expect(broken({ to: OURS, from: { email: [BAD] } }, { cc: BAD })).toEqual(["cc"]);
    expect(broken({ to: { pattern: ".+" }, from: OURS }, { cc: GOOD, bcc: BAD })).toEqual(["bcc"]);
  });

  it("include no recipient where no rule is about e-mail", () => {
    expect(broken({ amount: { max: 5 } }, { to: "savings" })).toEqual([]);
  });

  it("leave out a blank bcc and whatever is undefined", () => {
    expect(broken({ to: OURS, "a.b": OURS }, { to: undefined, bcc: " ", a: undefined })).toEqual([]);
  });

  it("are told apart by letter case where each spelling has a rule", () => {
    const rules = { id: { max: 5 }, ID: { min: 10 } };
    expect([broken(rules, { id: 1, ID: 11 }), broken(rules, { id: 11, ID: 1 })]).toEqual([[], ["id", "ID"]]);
  });

  it.each([
    ["rows.10", (to) => ({ rows: [...Array(10).fill(BAD), to] })],
    ["a.line1", (to) => ({ a: [{ line1: to }] })],
    ["a.*", (to) => ({ "a.b": to })],
    ["*.mail", (to) => ({ "a.b": { mail: to, note: BAD } })],
  ])("are found by %s", (path, args) => {
    expect([GOOD, BAD].map((to) => broken({ [path]: OURS }, args(to)).length)).toEqual([0, 1]);
  });

  it.each([
    ["a.b.c", { a: { c: BAD } }],
    ["rows.1.mail", { rows: { mail: BAD } }],
    ["a.b", { "a.c": BAD }],
  ])("are not found by %s in %j", (path, args) => expect(broken({ [path]: OURS }, args)).toEqual([]));

  it.each(["line1", "2nd"])("cannot hide in text where %s needs an object", (name) => {
    expect(broken({ [`a.${name}`]: OURS }, { a: BAD })).toEqual(["a"]);
  });

  it("include no cc that has a rule of its own, at whatever index", () => {
    const mails = [...Array(10).fill({}), { cc: BAD }];
    expect(broken({ "mails.10.to": OURS, "mails.cc": { email: [BAD] } }, { mails })).toEqual([]);
  });

  it("lie below the key that takes up most of the path", () => {
    expect(enter(["a", "a.b", "c"], ["a", "b", "c"])).toEqual(["a.b", ["c"]]);
  });
});

describe("a rule as written", () => {
  const [email, url, path] = [["*@acme.example"], ["https://acme.example"], ["/srv/docs"]];

  it.each([{ email }, { url }, { path }, { min: 1, max: 1 }, { min: 0, max: 1 }, { pattern: "a", noneOf: ["b"] }])(
    "is accepted as %j",
    (rule) => expect(ruleProblems(rule)).toEqual([]),
  );

  it.each([
    [{ noneOf: [] }, "rules nothing out"],
    [{ email, url }, "email and url"],
    [{ url, path }, "url and path"],
    [{ path: [" "] }, "not a folder"],
    [{ path: ["~/docs"] }, "not a folder"],
  ])("is refused as %j", (rule, words) => expect(ruleProblems(rule)).toEqual([expect.stringContaining(words)]));
});
