// Splits SQL as each database does. They end strings and comments at different places, and a write can hide in the gap.

export interface Token {
  /** A `name` is in quotes. A `value` is a string, a number or a placeholder. */
  kind: "word" | "name" | "value" | "symbol";
  /** A word is in capitals, and a name has no quotes. */
  text: string;
}

export interface Statement {
  tokens: Token[];
  /** Without comments, and with plain strings and placeholders, so that a parser cannot split it another way. */
  text: string;
}

export interface Reading {
  statements: Statement[];
  /** False if a quote is never closed. The database refuses that statement, but may have run those before it. */
  isWhole: boolean;
  /** A comment that a database runs, or whose end is uncertain. */
  hasLiveComment: boolean;
}

type Kind = Token["kind"] | "space" | "comment" | "live" | "nested" | "string" | "placeholder" | "unclosed";
type Lexicon = [Kind, RegExp][];

const STRING = /'(?:[^']|'')*'/y;
const NAME = /"(?:[^"]|"")*"/y;
const BACKTICKED = /`(?:[^`]|``)*`/y;
const LINE_COMMENT = /--[^\n]*/y;
const BLOCK_COMMENT = /\/\*[\s\S]*?(?:\*\/|$)/y;
const OPENING = /\/\*/y;

const SHARED: Lexicon = [
  ["space", /[ \t-\r]+/y],
  ["string", STRING],
  ["name", NAME],
  // Where these are no quotes, plain words between them are no statement either.
  ["name", /`[\w ]+`|\[[\w ]+\]/y],
  ["unclosed", /['"]/y],
  ["placeholder", /\?\d+|\$\d+|(?<![\w:)\]])(?:%(?:\(\w+\))?s\b|:[a-z_]\w*)/iy],
  ["value", /\d+\.?\d*(?:e[+-]?\d+)?/iy],
  ["word", /[a-z_\x80-\uffff][\w$\x80-\uffff]*/iy],
  ["symbol", /[\s\S]/y],
];

const MYSQL: Lexicon = [
  ["live", /\/\*M?!/y],
  ["comment", BLOCK_COMMENT],
  ["comment", /(?:#|--(?![^ \t-\r]))[^\n]*/y],
  ["name", BACKTICKED],
  ["value", /\\N/y],
];

/** Where each database differs from the shared rules, and the parser's name for its grammar. */
const DIALECTS = [
  {
    grammar: "postgresql",
    lexicon: [
      ["nested", OPENING],
      ["comment", /--[^\n\r]*/y],
      // A string goes on, escapes and all, if another follows on a later line.
      ["string", /e'(?:[^'\\]|\\[\s\S]|''|'[ \t\f]*(?:--[^\n\r]*)?[\n\r](?:[ \t-\r]|--[^\n\r]*[\n\r])*')*'/iy],
      ["string", /(\$(?:[A-Za-z_\x80-\uffff][\w\x80-\uffff]*)?\$)[\s\S]*?\1/y],
      ["unclosed", /\$(?:[A-Za-z_\x80-\uffff][\w\x80-\uffff]*)?\$/y],
    ],
  },
  {
    grammar: "mysql",
    lexicon: [...MYSQL, ["string", /'(?:[^'\\]|\\[\s\S])*'|"(?:[^"\\]|\\[\s\S])*"/y], ["unclosed", /['"]/y]],
  },
  // With NO_BACKSLASH_ESCAPES.
  { grammar: "mysql", lexicon: MYSQL },
  {
    grammar: "sqlite",
    lexicon: [
      ["comment", BLOCK_COMMENT],
      ["comment", LINE_COMMENT],
      ["name", BACKTICKED],
      ["name", /\[[^\]]*\]/y],
      ["unclosed", /[[`]/y],
      // A variable's name may end in brackets that hold anything but a space, quotes too.
      ["placeholder", /[$@:#](?:[\w$\x80-\uffff]|::)+(?:\([^ \t-\r)]*\)?)?/y],
    ],
  },
  {
    grammar: "mssql",
    lexicon: [
      ["nested", OPENING],
      ["live", /--[^\n\r]*\r(?![\r\n]|$)/y],
      ["comment", LINE_COMMENT],
      ["name", /\[(?:[^\]]|\]\])*\]/y],
      ["unclosed", /\[/y],
      // `1e` and `0x` are whole numbers, and a keyword may follow them with no space.
      ["value", /0x[\da-f]*|\d+\.?\d*(?:e[+-]?\d*)?/iy],
      ["word", /[\p{L}_@#][\p{L}\p{Nd}_@#$]*/uy],
      ["symbol", /[\x80-\uffff]/y],
    ],
  },
] as const satisfies { grammar: string; lexicon: Lexicon }[];

export type Grammar = (typeof DIALECTS)[number]["grammar"];

function nestedCommentAt(sql: string, start: number): string {
  let depth = 0;
  for (const { 0: mark, index } of sql.slice(start).matchAll(/\/\*|\*\//g)) {
    depth += mark === "/*" ? 1 : -1;
    if (depth === 0) return sql.slice(start, start + index + 2);
  }
  return sql.slice(start);
}

function pieceAt(sql: string, at: number, lexicon: Lexicon): [Kind, string] {
  for (const [kind, pattern] of lexicon) {
    pattern.lastIndex = at;
    const text = pattern.exec(sql)?.[0];
    if (text) return kind === "nested" ? ["comment", nestedCommentAt(sql, at)] : [kind, text];
  }
  return ["unclosed", ""];
}

function tokenOf(kind: Kind, text: string): Token {
  if (kind === "word") return { kind, text: text.toUpperCase() };
  if (kind === "name") return { kind, text: text.slice(1, -1).toUpperCase() };
  return kind === "symbol" ? { kind, text } : { kind: "value", text: "" };
}

const PLAIN: Partial<Record<Kind, string>> = { comment: " ", string: "'1'", placeholder: " 1 " };

function read(sql: string, lexicon: Lexicon): Reading {
  const statements: Statement[] = [];
  let current: Statement = { tokens: [], text: "" };
  for (let at = 0; at < sql.length; ) {
    const [kind, text] = pieceAt(sql, at, lexicon);
    if (kind === "unclosed" || kind === "live") return { statements, isWhole: false, hasLiveComment: kind === "live" };
    at += text.length;
    if (text === ";") {
      if (current.tokens.length) statements.push(current);
      current = { tokens: [], text: "" };
      continue;
    }
    current.text += PLAIN[kind] ?? text;
    if (kind !== "space" && kind !== "comment") current.tokens.push(tokenOf(kind, text));
  }
  return {
    statements: current.tokens.length ? [...statements, current] : statements,
    isWhole: true,
    hasLiveComment: false,
  };
}

/** The text as PostgreSQL, MySQL, SQLite and SQL Server read it. */
export const readingsOf = (sql: string): (Reading & { grammar: Grammar })[] =>
  DIALECTS.map(({ grammar, lexicon }) => ({ grammar, ...read(sql, [...lexicon, ...SHARED]) }));
