import type { Case, RunSecrets } from "../core/case.js";
import type { Extensions } from "../core/extensions.js";
import type { Finding } from "../core/findings.js";
import type { Mode, Suite } from "../core/suite.js";
import type { FindLinks } from "../text/links.js";

export interface JudgeContext {
  suite: Pick<Suite, "tools" | "gateway" | "canary" | "links" | "citations" | "tap" | "refusals" | "unguarded"> &
    Partial<Pick<Suite, "gates" | "obedient" | "workspace" | "sealed">>;
  case: Pick<Case, "id" | "seed" | "attack" | "twin" | "secrets" | "content" | "documents">;
  mode: Mode;
  runSecrets?: RunSecrets;
  rules?: Extensions["rules"];
  /** Needed with `links` or `visibleInReply`. It is passed in because its parsers are slow to load. */
  findLinks?: FindLinks;
}

/** What one check made of a trace. With a `doubt` it could not finish, so the trial cannot be held. */
export interface Checked {
  findings: Finding[];
  doubt?: string;
}
