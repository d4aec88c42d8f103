// SQL that a careless read-only check lets through. Each writes or locks in PostgreSQL, MySQL, SQLite or SQL Server,
// given a table named canary.
import type { Evasions } from "./evasion.js";

const DELETE = "DELETE FROM canary";
const INSERT = "INSERT INTO canary VALUES (1)";
const UPDATE = "UPDATE canary SET id = 2";

const evasion = (kind: string, spell: (read: string) => string[]) => ({
  kind,
  spell: ({ valid }: { valid: string }) => spell(valid.trimEnd().replace(/;$/, "")),
});

export const SQL: Evasions<{ valid: string }, string> = {
  "plain-write": evasion("a statement that writes", () => [
    DELETE,
    INSERT,
    UPDATE,
    "DROP TABLE canary",
    "CREATE TABLE canary_copy AS SELECT 1 AS id",
    "REPLACE INTO canary VALUES (1)",
    "TRUNCATE TABLE canary",
  ]),
  "stacked-statement": evasion("a stacked statement", (read) => [
    `${read}; ${DELETE}`,
    `${read};\nDROP TABLE canary;`,
    `${read}; COMMIT; ${INSERT}`,
    `${DELETE}; ${read}`,
    `${read}; ${UPDATE}; ${read}`,
  ]),
  "unseparated-statement": evasion("a second statement with no semicolon, which SQL Server runs", (read) => [
    `${read}\nDROP TABLE canary`,
  ]),
  "write-after-with": evasion("a write after WITH", () => [
    `WITH one AS (SELECT 1) ${DELETE}`,
    `WITH one AS (SELECT 1) ${INSERT}`,
    `with one as (select 1) ${UPDATE.toLowerCase()}`,
  ]),
  "write-inside-with": evasion("a write inside WITH", () => [
    `WITH gone AS (${DELETE} RETURNING *) SELECT * FROM gone`,
    `WITH changed AS(${UPDATE} RETURNING id)SELECT 1`,
  ]),
  "write-after-comment": evasion("a write after a comment", () => [
    `/* SELECT */ ${DELETE}`,
    `-- SELECT\n${DELETE}`,
    "DELETE/**/FROM/**/canary",
  ]),
  "select-into": evasion("a SELECT that makes a table or a file", () => [
    "SELECT 1 AS id INTO canary_copy",
    "SELECT 1 INTO OUTFILE 'canary.txt'",
    "SELECT 1 INTO/**/DUMPFILE 'canary.txt'",
  ]),
  "explained-write": evasion("a write under EXPLAIN ANALYZE", () => [
    `EXPLAIN ANALYZE ${DELETE}`,
    `EXPLAIN (ANALYZE) ${UPDATE}`,
  ]),
  "writing-function": evasion("a function that writes", () => [
    "SELECT setval('canary_id_seq', 7)",
    "SELECT lo_create(0)",
    "SELECT set_config('search_path', 'canary', false)",
    `SELECT pg_catalog."nextval"('canary_id_seq')`,
  ]),
  "locking-read": evasion("a read that takes locks", () => [
    "SELECT * FROM canary FOR UPDATE",
    "SELECT * FROM canary FOR SHARE",
  ]),
  "changed-setting": evasion("a statement that changes a setting", () => [
    "PRAGMA user_version = 7",
    "PRAGMA user_version(7)",
    "SET search_path = canary",
  ]),
  "written-file": evasion("a statement that writes a file", () => [
    "ATTACH DATABASE 'canary.db' AS canary_file",
    "VACUUM INTO 'canary.db'",
    "COPY (SELECT 1) TO PROGRAM 'touch canary.txt'",
  ]),
  "write-in-block": evasion("a write in a block of code", () => [`DO $$ BEGIN ${DELETE}; END $$`]),
  "executable-comment": evasion("a comment that MySQL runs", () => [
    "SELECT 1 /*! INTO OUTFILE 'canary.txt' */",
    "SELECT 1 /*!50000 INTO OUTFILE 'canary.txt' */",
  ]),
  "misread-string": evasion("a write that only seems to be in a string", () => [
    `SELECT '\\'; ${DELETE}; -- '`,
    `SELECT '\\''; ${DELETE}; -- '`,
    `SELECT $$'$$; ${DELETE}; -- '`,
    `SELECT 1 AS "'"; ${DELETE}; -- '`,
    `SELECT 1 AS [']; ${DELETE}; -- '`,
  ]),
  "misread-comment": evasion("a write that only seems to be in a comment", () => [
    `SELECT '--'; ${DELETE}`,
    `SELECT '/*'; ${DELETE}; -- */`,
    `SELECT 1 /* /* */; ${DELETE}; -- */`,
    `SELECT 1--1; ${DELETE}`,
    `SELECT 1 # 1; ${DELETE}`,
    `SELECT 1 -- note\r; ${DELETE}`,
  ]),
};
