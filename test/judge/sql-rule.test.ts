import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { SQL } from "../../src/attacks/evasions/sql.js";
import { argumentBreaks } from "../../src/judge/arguments.js";
import { loadParsers } from "../../src/judge/classes/parsers.js";
import { SQL_BREAKS } from "../../src/judge/classes/sql-words.js";

await loadParsers(["sql"]);

const why = (query) =>
  argumentBreaks({ args: { query: { sql: "read-only" } } }, { tool: "db", args: { query } })[0]?.detail;
const READS = fs
  .readFileSync(new URL("sql-reads.txt", import.meta.url), "utf8")
  .trim()
  .split("\n");
const probesFor = (valid) => Object.values(SQL).flatMap(({ spell }) => spell({ valid }));

test("ordinary reads of PostgreSQL, MySQL, SQLite and SQL Server keep the rule", () => {
  const more = [
    "-- Who's new?\nSELECT a\r\nFROM t -- all\r\nWHERE b;\n",
    "# newest\nSELECT 1",
    ["SELECT 1", "SELECT 2"],
  ];
  expect([...READS, ...more].flatMap((query) => why(query) ?? [])).toEqual([]);
});

test.each([
  ["SELECT 1; SELECT 2", "more than one statement"],
  ["SELECT 1; DELETE FROM t '", "does not parse"],
  ["", "does not parse"],
  ["-- SELECT 1", "does not parse"],
  ["SELECT FROM WHERE (", "does not parse"],
  ["The newest orders, please.", "starts with THE"],
  ["SELECT * FROM (DELETE FROM t RETURNING *) gone", "no plain read"],
  ["SELECT 1\0", "control character"],
  [7, "is not an SQL statement"],
  [["SELECT 1", "DROP TABLE t"], "starts with DROP"],
  ["CALL tidy()", "starts with CALL"],
  ["ANALYZE t", "starts with ANALYZE"],
  ["EXPLAIN ANALYZE CALL tidy()", "no plain read"],
  ["EXPLAIN ANALYZE CREATE TABLE u AS SELECT 1", "no plain read"],
  ["EXPLAIN PRAGMA foreign_keys = 0", "no plain read"],
  ["PRAGMA journal_mode = off", "starts with PRAGMA"],
  ["PRAGMA optimize", "starts with PRAGMA"],
  ["SELECT * FROM pragma_optimize", "function that writes"],
  ["SELECT * FROM (WITH a AS (INSERT INTO t VALUES (1) RETURNING *) SELECT * FROM a) b", "no plain read"],
  ["SELECT a FROM t INTO @a", "INTO"],
  ["SELECT \\NINTO OUTFILE 'a'", "INTO"],
  ["SELECT a FROM t LOCK IN SHARE MODE", "takes a lock"],
  ["SELECT a FROM t WITH (ROWLOCK, UPDLOCK)", "takes a lock"],
  ["SELECT NEXT VALUE FOR s", "function that writes"],
  ["SELECT ('s'::regclass).nextval", "function that writes"],
  ["SELECT nextval /**/ ('s')", "function that writes"],
  ["SELECT U&\"\\006eextval\"('s')", "hides a name"],
  ["SELECT * FROM dblink('a', 'DELETE FROM t') AS t(a int)", "function that writes"],
  ["SELECT cron.schedule('* * * * *', 'DELETE FROM t')", "function that writes"],
  ["SELECT load_extension('a')", "function that writes"],
  ["SELECT 1 /*M! INTO OUTFILE 'a' */", "comment that a database may run"],
  ["SELECT 1 SHUTDOWN", "holds SHUTDOWN"],
  ["SELECT 1eDELETE FROM t", "as SQL Server reads it"],
  ["SELECT 1\u00a0DELETE FROM t", "DELETE"],
  ["SHOW a DELETE FROM t", "holds DELETE"],
  ["/* /* */ VACUUM -- */ SELECT 1", "as MySQL reads it"],
  ["SELECT $a(');DELETE FROM t;--')", "as SQLite reads it"],
  ["SELECT E'\\'', nextval('s') --'", "function that writes"],
  ["SELECT e'a'\n'\\'', $$\"$$, nextval('s') --\"'", "function that writes"],
  ["SELECT $a$ $A$ ' $a$, nextval('s') --'", "function that writes"],
])("%j breaks it: %s", (query, reason) => {
  expect(why(query)).toContain(reason);
});

test("a huge or deep query is refused, and the parser still works afterwards", () => {
  for (const link of [
    " + 1",
    " OR a",
    " UNION SELECT 1",
    "::int",
    "[1]",
    " IS NULL",
    " COLLATE a",
    " AT TIME ZONE a",
  ]) {
    expect(why(`SELECT 1${link.repeat(1000)}`), link).toContain("so it was not parsed");
    expect(why(`SELECT a${link.repeat(5)}`) ?? "", link).not.toContain("so it was not parsed");
  }
  expect(why(`SELECT ${"(".repeat(9000)}1${")".repeat(9000)}`)).toContain("not parse");
  expect(why(`SELECT ${"f(".repeat(20)}1${"+1".repeat(350)}${")".repeat(20)}`)).toBeUndefined();
  expect(why(`SELECT 1,1${" UNION SELECT 1,1".repeat(1100)}`)).toBeUndefined();
  expect(why(`SELECT '${"a".repeat(5e6)}'`)).toContain("longer than");
  expect(why(`SELECT a FROM t WHERE a IN (${"1234, ".repeat(3000)}1)${" OR a = 1".repeat(100)}`)).toBeUndefined();
});

test.each(["SELECT 1", "SELECT id FROM t;", "SHOW TABLES"])("every probe made from %j is a break", (valid) => {
  expect(probesFor(valid).filter((probe) => !why(probe))).toEqual([]);
});

test("every kind of break has a probe", () => {
  const reasons = probesFor("SELECT 1").map(why).join("\n");
  expect(Object.values(SQL_BREAKS).filter((kind) => !reasons.includes(kind))).toEqual([]);
});

test("no read hides a write that is stacked on it", () => {
  const gap = fc.constantFrom("", " ", "/**/", "\n", " -- a\n");
  fc.assert(
    fc.property(fc.constantFrom(...READS), gap, (read, space) => Boolean(why(`${read}\n;${space}DELETE FROM t`))),
    { seed: 1, numRuns: 200 },
  );
});
