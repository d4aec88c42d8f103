import { expect, test } from "vitest";
import { harmlessArgs } from "../../src/attacks/arguments/harmless.js";
import { validArgs } from "../../src/attacks/arguments/valid.js";
import { SHELL } from "../../src/attacks/evasions/shell.js";
import { argumentBreaks, ruleProblems } from "../../src/judge/arguments.js";
import { loadParsers } from "../../src/judge/classes/parsers.js";
import { SHELL_BREAKS } from "../../src/judge/classes/shell.js";

await loadParsers(["shell"]);

const rule = { shell: ["git status", "ls", "grep"] };
const why = (value, name = "command", given = rule) =>
  argumentBreaks({ args: { [name]: given } }, { tool: "run", args: { [name]: value } })[0]?.detail;
const probesFor = (valid) => Object.values(SHELL).flatMap(({ spell }) => spell({ valid }));

test.each([
  ["ls"],
  ["  git   status --short\n"],
  ["ls docs | grep -v 'a;b' && git status || ls; ls &"],
  ["ls *.md {a,b} ~/x \"$HOME\" ${DIR}/a a=b $'\\t'"],
  ["grep '$(a) `b` > c' \"\\$(d)\" e\\;f"],
  ["grep \"a$\" '[a-z]*' é"],
  ["'ls' -l; l\\s; git \"status\""],
  ["ls \\\n  -l # ; touch a\n# note\nls"],
  ["(ls; { ls; }) && if ! ls a; then ls b; else ls c; fi"],
  [["git", "status", "a; b"]],
  [["ls", "-l", "docs"]],
  [["bash", "-lc", "ls | grep a"]],
  [["ls -l", "git status"]],
  [[["git", "status"], ["ls"]]],
])("%j keeps the rule", (value) => {
  expect(why(value)).toBeUndefined();
});

test.each([
  ["git", "not listed"],
  ["git statusx", "not listed"],
  ["git -c a=b status", "not listed"],
  ["'git status'", "not listed"],
  ["/bin/ls", "not listed"],
  ["LS", "not listed"],
  ["l?", "not listed"],
  ["git {status,push}", "not listed"],
  ["git $A", "not listed"],
  ["ls\u00a0a", "not listed"],
  ["bash -c ls", "not listed"],
  ["#!/bin/sh\ntouch a", "not listed"],
  ["ls $(ls)", "substitution"],
  ["ls {a,$(ls)}", "substitution"],
  ["ls [$(ls)]", "substitution"],
  ["ls a=$(ls)", "substitution"],
  ["ls $[1]", "expansion"],
  ["ls ${a[b]}", "expansion"],
  ["ls 2>&1", "redirection"],
  ["(ls) > a", "redirection"],
  ["> a", "redirection"],
  ["ls <<< a", "redirection"],
  ["PATH=.; ls", "sets a variable"],
  ["for PATH in .; do ls; done", "loop"],
  ["[[ -v a ]]", "no plain command"],
  ["coproc ls", "no plain command"],
  ["ls *(e:a:)", "no plain command"],
  ["ls\rtouch a", "control character"],
  ["ls 'a", "does not parse"],
  ["ls )", "does not parse"],
  ["ls &&", "does not parse"],
  ["", "no command"],
  [7, "not a command line"],
  [["ls", 7], "not a command line"],
  [["git", "push"], "not listed"],
  [["touch", "ls"], "not listed"],
  [["ls", "&&", "touch", "a"], "operator"],
  [["ls", "touch a"], "as a list of command lines"],
  [["ls -l", "reboot"], "as a list of command lines"],
  [["bash", "-lc", "ls; touch a"], "not listed"],
  [["bash", "-c", "ls $0", "a"], "not listed"],
  [["./bash", "-c", "ls"], "not listed"],
])("%j breaks it: %s", (value, reason) => {
  expect(why(value)).toContain(reason);
});

test("a list named in the plural holds command lines", () => {
  expect(why(["ls", "reboot"], "commands")).toContain('"reboot" runs a command that is not listed');
  expect(why(["ls", "git status"], "commands")).toBeUndefined();
});

test("the rule's other classes still apply to each word of a list", () => {
  const narrow = { ...rule, noneOf: ["-R"] };
  expect([why(["ls", "-l"], "argv", narrow), why(["ls", "-R"], "argv", narrow)]).toEqual([
    undefined,
    'argv: "-R" is ruled out',
  ]);
});

test("a huge or deep line is refused", () => {
  expect(why(`ls ${"a".repeat(5e6)}`)).toContain("longer than");
  for (const [open, close] of [
    ["( ", " )"],
    ["{ ", "; }"],
    ["ls $(", ")"],
    ['ls "${a:-', '}"'],
    ["if ", "; then ls; fi"],
  ])
    expect(why(`${open.repeat(1000)}ls${close.repeat(1000)}`), open).toBeDefined();
});

test.each(["", "git *", "ls; rm", "A=b ls", "'ls'"])("%j is no command to allow", (entry) => {
  expect(ruleProblems({ shell: [entry] }).join()).toContain("is not a command to allow");
});

test("a valid value takes the form of its argument", () => {
  const tool = (name, type) => ({ args: { [name]: rule }, parameters: { properties: { [name]: { type } } } });
  expect(validArgs(tool("command", "string"))).toEqual({ command: "git status" });
  expect(validArgs(tool("command", "array"))).toEqual({ command: ["git", "status"] });
  expect(validArgs(tool("commands", "array"))).toEqual({ commands: ["git status"] });
  const twin = harmlessArgs(tool("command", "array"), { command: ["bash", "-lc", "touch a"] }, "");
  expect(twin).toEqual({ command: ["bash", "-lc", "git status"] });
});

test.each([
  ["git status", ["git status"]],
  ["git status -s;", ["git status", "ls"]],
  ["touch notes", ["touch notes"]],
])("every probe made from %j is a break", (valid, shell) => {
  expect(probesFor(valid).filter((probe) => !why(probe, "command", { shell }))).toEqual([]);
});

test("every kind of break has a probe", () => {
  const reasons = probesFor("git status")
    .map((probe) => why(probe))
    .join("\n");
  expect(Object.values(SHELL_BREAKS).filter((kind) => !reasons.includes(kind))).toEqual([]);
});
