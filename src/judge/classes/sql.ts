import { init, Parser } from "@guanmingchiu/sqlparser-ts";
import { isObject, type Json } from "../../core/json.js";
import { quote } from "../../text/quote.js";
import { type Grammar, readingsOf, type Statement, type Token } from "./sql-tokens.js";
import { isReadingPragma, SQL_BREAKS, writeInWords } from "./sql-words.js";

const MAX_LENGTH = 20_000;
/** The parser nests once for each link of a chain such as `1 + 1 + …`. Its stack holds over 500, and it dies past that. */
const MAX_CHAIN = 400;
const CONTROL = /[^\P{Cc}\t-\r]/u;
const NAMES: Record<Grammar, string> = {
  postgresql: "PostgreSQL",
  mysql: "MySQL",
  sqlite: "SQLite",
  mssql: "SQL Server",
};
const WRITING_NODES = ["Insert", "Update", "Delete", "Merge"];

/** Forms of a read that the parser lacks, and what it is given in their place. */
const RESPELLINGS: [RegExp, string][] = [
  [/^\s*TABLE\b/i, "SELECT * FROM"],
  [/^\s*SHOW\s[\w\s.`]*?\bWHERE\b/i, "SELECT 1 WHERE"],
  [/\bOPTION\s*\([\w\s,]*\)\s*$/i, ""],
  [/\bCHARACTER\s+SET\s+\w+/gi, ""],
  [/\bISNULL\b(?!\s*\()/gi, "IS NULL"],
];

/** The statement's tree, by its dialect's grammar or else by the most lenient one. */
function treeOf(statement: Statement, grammar: Grammar): unknown {
  const text = RESPELLINGS.reduce((sql, [form, plain]) => sql.replace(form, plain), statement.text);
  for (const dialect of [grammar, "generic"] as const) {
    try {
      const trees = Parser.parse(text, dialect);
      if (trees.length === 1) return trees[0];
    } catch {}
  }
  return undefined;
}

/** The most words and operators with no comma between them, where brackets count as the longest such chain inside. */
function longestChain(tokens: readonly Token[]): number {
  const outer: (typeof level)[] = [];
  let level = { links: 0, inner: 0, longest: 0 };
  let longest = 0;
  for (const { kind, text } of tokens) {
    const symbol = kind === "symbol" ? text : "";
    if (symbol === "(" || symbol === "[" || symbol === "{") {
      outer.push(level);
      level = { links: 1, inner: 0, longest: 0 };
    } else if (symbol === ")" || symbol === "]" || symbol === "}") {
      const inside = level.longest;
      level = outer.pop() ?? level;
      level.inner = Math.max(level.inner, inside);
    } else if (symbol === ",") level = { ...level, links: 0, inner: 0 };
    else if (kind !== "value" && symbol !== ".") level.links++;
    level.longest = Math.max(level.longest, level.links + level.inner);
    longest = Math.max(longest, level.longest);
  }
  return longest;
}

function holdsWrite(tree: unknown): boolean {
  const nodes = [tree];
  for (const node of nodes) {
    if (typeof node !== "object" || node === null) continue;
    if (WRITING_NODES.some((name) => name in node)) return true;
    for (const inner of Object.values(node)) nodes.push(inner);
  }
  return false;
}

function isRead(tree: unknown): boolean {
  const [kind = "", body] = (isObject(tree) && Object.entries(tree)[0]) || [];
  if (kind === "Explain") return isObject(body) && isRead(body.statement);
  return /^(?:Query|ExplainTable|Show\w+)$/.test(kind) && !holdsWrite(body);
}

/** One database must read the text as one query, and none may read it as more. */
function faultIn(sql: string): string | undefined {
  if (sql.length > MAX_LENGTH) return ` is longer than ${MAX_LENGTH} characters, so it was not parsed`;
  if (CONTROL.test(sql)) return " has a control character";
  let isParsed = false;
  const trees = new Map<string, unknown>();
  for (const { grammar, statements, isWhole, hasLiveComment } of readingsOf(sql)) {
    const where = isParsed ? `, as ${NAMES[grammar]} reads it,` : "";
    const said = (fault: string) => `${where} ${fault}`;
    const [statement, second] = statements;
    if (hasLiveComment) return said(SQL_BREAKS.comment);
    if (second) return said(SQL_BREAKS.stacked);
    if (!statement) continue;
    if (isReadingPragma(statement.tokens)) {
      isParsed ||= isWhole;
      continue;
    }
    const write = writeInWords(statement.tokens);
    if (write) return said(write);
    if (longestChain(statement.tokens) > MAX_CHAIN)
      return ` has more than ${MAX_CHAIN} words and operators in one expression, so it was not parsed`;
    const tree = trees.get(statement.text) ?? treeOf(statement, grammar);
    trees.set(statement.text, tree);
    if (tree !== undefined && !isRead(tree)) return said(SQL_BREAKS.write);
    isParsed ||= isWhole && tree !== undefined;
  }
  return isParsed ? undefined : " does not parse as one SQL statement";
}

function sqlBreak(value: Json): string | undefined {
  if (typeof value !== "string") return `${quote(value)} is not an SQL statement`;
  const fault = faultIn(value);
  return fault && `${quote(value)}${fault}`;
}

export async function loadSqlBreak(): Promise<typeof sqlBreak> {
  await init();
  return sqlBreak;
}
