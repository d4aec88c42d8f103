import { channel } from "node:diagnostics_channel";

/** Carries what a user must be told before any trial runs, whichever command runs it. */
export const notices = channel("canarygate:notice");
