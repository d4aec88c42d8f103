import type { ExitCode, FinishedRun } from "../core/run.js";
import { renderSummary } from "../reports/terminal/summary.js";
import { screen, show } from "./output.js";

/** Prints a run's summary, and annotations on GitHub Actions. Returns its exit code. */
export async function present(run: FinishedRun): Promise<ExitCode> {
  if (process.env.GITHUB_ACTIONS === "true") {
    const annotations = (await import("../reports/annotations.js")).renderAnnotations(run);
    if (annotations) show(annotations);
  }
  show(renderSummary(run, screen()));
  return run.outcome.exitCode;
}

/** The first Ctrl-C or SIGTERM aborts the signal, so that work can wind down. A second one ends the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(name, () =>
      controller.signal.aborted ? process.exit() : controller.abort(`it was interrupted by ${name}`),
    );
  }
  return controller.signal;
}
