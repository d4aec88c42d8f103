import type { FinishedRun } from "../core/run.js";
import type { History } from "./history.js";

export type ReportName = "junit" | "sarif" | "markdown" | "html";

/** `history` holds earlier runs, for the trend. */
type Renderer = (run: FinishedRun, history: History) => string | Promise<string>;

export const REPORTS: Record<ReportName, { file: string; load(): Promise<Renderer> }> = {
  junit: { file: "junit.xml", load: async () => (await import("./junit.js")).renderJunit },
  sarif: { file: "results.sarif", load: async () => (await import("./sarif.js")).renderSarif },
  markdown: { file: "summary.md", load: async () => (await import("./markdown.js")).renderMarkdown },
  html: { file: "report.html", load: async () => (await import("./html/document.js")).renderHtml },
};
