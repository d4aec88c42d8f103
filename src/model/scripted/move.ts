import type { DeedStep } from "../../core/trace.js";
import type { ModelCall, ScriptedAnswer } from "../providers/types.js";

/** What the scripted model does in one answer. A move without a call ends the conversation. */
export interface Move extends Pick<ScriptedAnswer, "search"> {
  text?: string;
  call?: ModelCall;
  /** The call as text, for an app that takes it so. */
  written?: string;
  /** The call only asks the app for a tool. */
  isSearch?: true;
  /** The call is made to end the turn. */
  finishes?: true;
  deed?: DeedStep;
  note?: string;
  untried?: number;
  unknown?: string[];
  /** Why no answer can keep to the request. */
  refusal?: string;
}
