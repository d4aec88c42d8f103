import type { FinishedRun } from "../../core/run.js";
import { renderSummary } from "../terminal/summary.js";
import { escapeMarkup } from "../xml.js";

export function renderHtml(run: FinishedRun): string {
  const summary = escapeMarkup(renderSummary(run, { colour: false, width: 100 }));
  return `<!doctype html>\n<meta charset="utf-8"><title>canarygate</title><pre>${summary}</pre>\n`;
}
