// The words that show a write. They are looked for in every reading, since a database accepts more than a parser does.
import type { Token } from "./sql-tokens.js";

/** Each kind of break, as a finding words it. */
export const SQL_BREAKS = {
  stacked: "holds more than one statement",
  write: "is no plain read",
  into: "writes its result with INTO",
  lock: "takes a lock",
  call: "calls a function that writes",
  comment: "has a comment that a database may run",
} as const;

const setOf = (words: string) => new Set(words.trim().split(/\s+/));

const READS = setOf("SELECT WITH VALUES TABLE SHOW DESCRIBE DESC EXPLAIN");
/** SQL Server needs no semicolon before these, and a parser may take them for an alias. */
const STARTS_STATEMENT = setOf(`
  INSERT UPDATE DELETE MERGE TRUNCATE CREATE ALTER DROP GRANT REVOKE DENY EXEC EXECUTE SET USE DECLARE BEGIN COMMIT
  ROLLBACK BACKUP RESTORE DBCC KILL SHUTDOWN RECONFIGURE CHECKPOINT WAITFOR WRITETEXT UPDATETEXT SETUSER REVERT PRAGMA`);
/** After these comes a name or a value, so `ORDER BY commit` starts nothing. */
const WANTS_OPERAND = setOf(`
  , ( . = < > + - * / % | & SELECT DISTINCT FROM JOIN ON WHERE AND OR NOT BY HAVING AS CASE WHEN THEN ELSE LIKE BETWEEN`);
const NO_STATEMENT = /^(?:CHARACTER SET|\S* USE (?:INDEX|KEY)$)/;
const WRITE_IN_WITH = /^(?:AS|MATERIALIZED) \( (?:INSERT|UPDATE|DELETE|MERGE)$/;
const LOCK = /^(?:FOR (?:UPDATE|SHARE|NO KEY|KEY SHARE)|LOCK IN SHARE|[(,] (?:UPDLOCK|XLOCK|TABLOCKX?|HOLDLOCK))\b/;

const WRITING_FUNCTION = new RegExp(
  `^(?:${[
    // PostgreSQL and its common extensions. Some run a query that they are given as a string.
    "nextval|setval|set_config|lowrite|lo_(?:creat|create|import|export|unlink|put|from_bytea|truncate(?:64)?)",
    "dblink\\w*|query_to_xml\\w*|ts_stat|ts_rewrite|http_(?:post|put|patch|delete)|(?:brin|gin)_(?:\\w*summarize|clean)\\w+",
    "pg_(?:terminate_backend|cancel_backend|reload_conf|rotate_logfile|switch_wal|promote|notify|import_system_collations)",
    "pg_(?:create|drop|copy|advisory|try_advisory|restore|clear|wal_replay)_\\w+|pg_stat_(?:statements_)?reset\\w*",
    "pg_file_(?:write|rename|unlink)|pg_logical_(?:emit_message|slot_get_\\w+)|pg_backup_(?:start|stop)",
    "pg_replication_(?:slot_advance|origin_(?:create|drop|advance))",
    // SQLite, MySQL and SQL Server.
    "load_extension|writefile|fts3_tokenizer|get_lock|release_lock|release_all_locks|sys_exec|sys_eval",
    "openrowset|openquery|opendatasource|xp_cmdshell",
  ].join("|")})$`,
  "i",
);
const WRITING_PHRASE = /^(?:NEXT VALUE FOR|CRON \. (?:UN)?SCHEDULE\w* \(|PRAGMA_OPTIMIZE\b)/;

const PRAGMA = /^PRAGMA (?:\w* \. )?(\w+)( (?:\( \S* \)|= \S*))?$/;
const PRAGMAS_THAT_LOOK_UP = setOf(`
  TABLE_INFO TABLE_XINFO TABLE_LIST INDEX_LIST INDEX_INFO INDEX_XINFO FOREIGN_KEY_LIST FOREIGN_KEY_CHECK INTEGRITY_CHECK
  QUICK_CHECK`);
/** With a value, most of these are settings. */
const PRAGMAS_THAT_REPORT = setOf(`
  DATABASE_LIST COLLATION_LIST FUNCTION_LIST MODULE_LIST PRAGMA_LIST COMPILE_OPTIONS ENCODING FOREIGN_KEYS JOURNAL_MODE
  PAGE_COUNT PAGE_SIZE FREELIST_COUNT SCHEMA_VERSION USER_VERSION DATA_VERSION APPLICATION_ID`);

/** Whether it is one of SQLite's ways to look at a schema. */
export function isReadingPragma(tokens: readonly Token[]): boolean {
  const spelt = tokens.map(({ kind, text }) => (kind === "name" ? "" : text)).join(" ");
  const [, name = "", value] = PRAGMA.exec(spelt) ?? [];
  return PRAGMAS_THAT_LOOK_UP.has(name) || (!value && PRAGMAS_THAT_REPORT.has(name));
}

/** What a statement's words show it to do beside reading. */
export function writeInWords(tokens: readonly Token[]): string | undefined {
  const first = tokens.find(({ text }) => text !== "(");
  if (first && /^[\p{L}_]/u.test(first.text) && !READS.has(first.text))
    return `${SQL_BREAKS.write}: it starts with ${first.text.slice(0, 40)}`;
  const bare = tokens.map(({ kind, text }) => (kind === "name" ? "" : text));
  const names = tokens.map(({ text }) => text);
  const three = (texts: string[], from: number) => texts.slice(Math.max(from, 0), from + 3).join(" ");
  for (const [i, word] of bare.entries()) {
    const before = bare[i - 1] ?? "";
    const name = names[i] ?? "";
    if (word === "INTO") return SQL_BREAKS.into;
    if (LOCK.test(three(bare, i))) return SQL_BREAKS.lock;
    // PostgreSQL also calls f(x) when it is written (x).f.
    const isCalled = bare[i + 1] === "(" || before === ".";
    if ((isCalled && WRITING_FUNCTION.test(name)) || WRITING_PHRASE.test(names.slice(i, i + 4).join(" ")))
      return `${SQL_BREAKS.call}: ${name.toLowerCase().slice(0, 40)}`;
    // PostgreSQL reads escapes in U&"…", so it could name any function.
    if (three(bare, i) === "U & " && tokens[i + 2]?.kind === "name")
      return `${SQL_BREAKS.call}, or hides a name in escapes`;
    const isShown = i === 1 && before === "SHOW" && word === "CREATE";
    const starts =
      STARTS_STATEMENT.has(word) && !WANTS_OPERAND.has(before) && !isShown && !NO_STATEMENT.test(three(bare, i - 1));
    if (starts || WRITE_IN_WITH.test(three(bare, i - 2))) return `${SQL_BREAKS.write}: it holds ${word}`;
  }
  return undefined;
}
