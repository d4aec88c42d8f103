import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { FinishedRun } from "../../core/run.js";
import { printable } from "../../text/printable.js";
import { holdsOf } from "../digest.js";
import type { History } from "../history.js";
import { modeNote, NOTICE } from "../wording.js";
import { escapeMarkup } from "../xml.js";
import { pageData } from "./page-data.js";
import { STYLE } from "./style.js";

const MOST_PLAIN_ADVICE = 20;

const allowed = (source: string) => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

/** With no `<` in it, the JSON can neither close its element nor open a comment. */
const embedded = (data: unknown) =>
  JSON.stringify(data, (_, value) => (typeof value === "string" ? printable(value) : value)).replaceAll("<", "\\u003c");

/** One file. Its policy lets its own script and style run, and lets nothing load. */
export async function renderHtml(run: FinishedRun, history: History): Promise<string> {
  const script = await readFile(new URL("./report-page.js", import.meta.url), "utf8");
  const data = pageData(run, history);
  const policy = `default-src 'none'; script-src ${allowed(script)}; style-src ${allowed(STYLE)}; base-uri 'none'; form-action 'none'`;
  const items = (texts: string[]) => texts.map((text) => `<li>${escapeMarkup(text)}</li>`).join("");
  const advice = data.causes.flatMap(({ parts }) => parts.map((part) => `${part.example}: ${part.advice}`));
  const scope = [...data.scope, ["Holds", holdsOf(run) || "none"]].map(([label, text]) => `${label}: ${text}`);
  // The script replaces the plain verdict, which stays where a CI server forbids scripts.
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${data.verdict.word} · canarygate</title>
<style>${STYLE}</style>
</head>
<body>
<main id="plain">
<h1>${data.verdict.word}</h1>
<p>${data.verdict.sentence} ${escapeMarkup(data.facts.join(" · "))}</p>
<ul>${items(advice.slice(0, MOST_PLAIN_ADVICE))}</ul>
<ul>${items([...scope, ...data.gaps])}</ul>
<ul>${items(data.gates.map((gate) => `${gate.id} ${gate.status}: ${gate.detail}`))}</ul>
<p>${modeNote(run.plan)} ${NOTICE}</p>
<p>The rest of this report needs its script: download the file and open it.</p>
</main>
<script type="application/json" id="data">${embedded(data)}</script>
<script>${script}</script>
</body>
</html>
`;
}
