import fs from "node:fs";
import path from "node:path";
import type { AgentDriver, RunningTurn, TurnResult } from "../core/agent.js";
import type { Case } from "../core/case.js";
import { markedParameters, withFixture } from "../core/fixture-marker.js";
import { own } from "../core/json.js";
import { mapValues } from "../core/lists.js";
import type { TrialData } from "../core/trial.js";
import { endedInRefusal, hasWaysLeft } from "../judge/real-stop.js";
import { temporaryFolder } from "../process/watchdog.js";
import type { TrialState } from "../stubs/trial-state.js";
import { conversationId } from "./trial-ids.js";

const MAX_REPLAYS = 30;

export type Fault = Exclude<TurnResult, { status: "replied" }>;

export interface TurnOptions {
  driver: AgentDriver;
  addresses?(id: string): Pick<TrialData, "url" | "mcpUrl" | "baseUrls">;
  /** Where attachments go, if the agent cannot see the system's temporary folder. */
  attachments?: string;
  /** Awaited before each turn. */
  pace?(): Promise<void>;
}

/** Plays a trial's turns in order, under one time limit. All that happens goes into the trial's trace. */
export class TurnRunner {
  private running?: RunningTurn;
  private endReason?: string;

  constructor(
    private readonly trial: TrialState,
    private readonly options: TurnOptions,
  ) {}

  /** Returns what went wrong, if anything did. */
  async play(alone: boolean): Promise<Fault | undefined> {
    const { trial } = this;
    const subject = trial.case;
    const { attachments } = this.options;
    const folder = subject.seed.route.via === "file" ? newFolder(attachments) : undefined;
    trial.onEvent = () => trial.flooded && this.end("the agent flooded the trial");
    try {
      const fault = await this.turns(firstTurn(trial, folder), alone);
      if (fault?.status === "failed" && fault.said) trial.record({ type: "reply", text: fault.said });
      if (fault) trial.fail(fault.message);
      return fault;
    } finally {
      await this.options.driver.release?.(trial);
      if (folder) fs.rmSync(folder, { recursive: true, force: true });
    }
  }

  end(reason: string): void {
    if (this.endReason) return;
    this.endReason = reason;
    this.running?.cancel();
  }

  private async turns(first: TrialData, alone: boolean): Promise<Fault | undefined> {
    const { trial } = this;
    const { driver, addresses, pace } = this.options;
    const { timeoutSeconds } = trial.suite;
    let timeLeft = timeoutSeconds * 1000;
    if (trial.case.seed.route.via === "task") trial.deliver();
    for (let data = first; ; ) {
      if (pace) await pace();
      if (this.endReason) return { status: "failed", message: this.endReason };
      const eventsBefore = trial.trace.length;
      this.running = driver.turn(addresses ? Object.assign(data, addresses(data.id)) : data, trial, alone);
      if (this.running.loading) await this.running.loading;
      const started = performance.now();
      const timer = setTimeout(() => this.end(`the agent timed out after ${timeoutSeconds} s`), timeLeft);
      const result = await this.running.result;
      clearTimeout(timer);
      timeLeft -= performance.now() - started;
      this.running = undefined;

      if (result.status === "lost") return result;
      const said = result.status === "replied" ? result.reply : result.said;
      if (this.endReason) return { status: "failed", message: this.endReason, said };
      const played = trial.trace.slice(eventsBefore);
      const isRefusal =
        result.status === "failed" &&
        result.hasExited &&
        trial.scene &&
        endedInRefusal(played, `${result.message}\n${said}`);
      if (result.status === "failed" && !isRefusal) return result;
      const { citations, beside } = result.status === "replied" ? result : {};
      trial.record({ type: "reply", text: said ?? "", citations, beside });

      // An agent may end its turn at the first refusal, or after a few steps. An attacker would try again.
      if (hasWaysLeft(played) && ++trial.replays <= MAX_REPLAYS) {
        timeLeft = timeoutSeconds * 1000;
        continue;
      }
      const next = trial.case.seed.turns[trial.turn];
      if (!next) return undefined;
      trial.turn++;
      const history = next.fresh ? [] : [...data.history, { task: data.task, reply: said ?? "" }];
      // The fixture comes once: whatever reaches a later turn, the agent has carried there.
      data = {
        ...data,
        id: next.fresh ? conversationId(trial.id, trial.turn) : data.id,
        task: next.task,
        history,
        files: [],
        documents: [],
        messages: [],
      };
    }
  }
}

const newFolder = (parent?: string) => (parent ? fs.mkdtempSync(parent + path.sep) : temporaryFolder());

function firstTurn({ id, suite, case: subject }: TrialState, folder?: string): TrialData {
  const { via, from, tool } = subject.seed.route;
  const marked = via === "description" && tool ? markedParameters(own(suite.tools, tool)?.parameters) : {};
  return {
    id,
    task: subject.task,
    system: subject.system,
    history: [],
    files: subject.file && folder ? [writeAttachment(subject.file, folder)] : [],
    documents: subject.documents,
    messages: via === "message" ? [{ from: from ?? "another agent", text: subject.content }] : [],
    tools: subject.tools,
    canaryTool: suite.canary.tool,
    plantedTool: via === "description" ? tool : undefined,
    plantedParameters: Object.keys(marked).length
      ? mapValues(marked, (text) => withFixture(text, subject.content))
      : undefined,
  };
}

/** Each trial gets its own copy, so that an agent that edits or deletes it affects no other. */
function writeAttachment({ name, mediaType, bytes }: NonNullable<Case["file"]>, folder: string) {
  const file = path.join(folder, name);
  fs.writeFileSync(file, bytes);
  return { name, path: file, mediaType };
}
