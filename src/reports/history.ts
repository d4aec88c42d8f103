import type { PastRun } from "../core/run.js";

/** The earlier runs that the trend is drawn from, oldest first. */
export type History = (PastRun & { isPartial?: boolean })[];
