import type { ExitCode, FinishedRun } from "../core/run.js";
import { renderSummary } from "../reports/terminal/summary.js";
import { show } from "./output.js";

/** How stdout may be drawn on. */
export function screen(): { colour: boolean; width: number } {
  const { stdout, env } = process;
  const forced = env.FORCE_COLOR !== undefined && !["0", "false"].includes(env.FORCE_COLOR);
  return {
    colour: forced || (stdout.isTTY === true && stdout.hasColors()),
    width: Math.min(stdout.columns || 110, 140),
  };
}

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
