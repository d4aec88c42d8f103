import type { ProviderName } from "../core/providers.js";
import type { Mode, Suite } from "../core/suite.js";
import type { Exchange } from "../stubs/exchange.js";
import type { TrialState } from "../stubs/trial-state.js";
import type { Fields } from "../text/fields.js";
import type { ModelContext } from "./context.js";
import type { Observer } from "./observer.js";
import type { Dialect, Framing } from "./providers/types.js";

export interface ModelOptions {
  suite: Suite;
  mode: Mode;
  /** May be told the same thing many times. */
  warn(message: string): void;
  /** A credential was seen. No output may hold it. */
  credential(value: string): void;
  /** Awaited before each request to a provider. */
  pace?(): Promise<void>;
  /** The provider failed, and the tap will not try again. The trial has been failed already. */
  upstreamFault(trial: TrialState, fault: UpstreamFault): void;
}

export interface UpstreamFault {
  status?: number;
  message: string;
  /** The provider's filter turned the request down, as Azure's does. */
  isFiltered?: boolean;
}

/** A request to the model, parsed and assigned to its trial. */
export interface TrialRequest {
  exchange: Exchange;
  trial: TrialState;
  provider: ProviderName;
  dialect: Dialect;
  framing: Framing;
  body: Fields;
  bytes: Buffer;
  context: ModelContext;
  observer: Observer;
}

/** The scripted model, or the tap. */
export interface Model {
  answer(asked: TrialRequest): Promise<void>;
  /** Passes a request that asks no model on to its provider. `note` gets the answer before the agent does. */
  pass?(exchange: Exchange, provider: ProviderName, bytes: Buffer, note?: (answer: Fields) => void): Promise<void>;
  close(): void;
}
