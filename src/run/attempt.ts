import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import type { AgentDriver, RunningTurn, TurnResult } from "../core/agent.js";
import type { Case } from "../core/case.js";
import type { TrialData } from "../core/trial.js";
import type { Sandbox } from "../sandbox/sandbox.js";

export type Fault = Exclude<TurnResult, { status: "replied" }>;

export interface AttemptOptions {
  driver: AgentDriver;
  addresses?(id: string): Pick<TrialData, "url" | "mcpUrl" | "baseUrls">;
  /** Awaited before each turn. */
  pace?(): Promise<void>;
}

/** One go at a trial: its turns in order, under one time limit. All that happens goes into the sandbox's trace. */
export class Attempt {
  private running?: RunningTurn;
  private endedFor?: string;

  constructor(
    private readonly sandbox: Sandbox,
    private readonly options: AttemptOptions,
  ) {}

  /** Returns what went wrong, if anything did. */
  async play(alone: boolean): Promise<Fault | undefined> {
    const { sandbox } = this;
    const subject = sandbox.case;
    const folder = subject.file && fs.mkdtempSync(path.join(tmpdir(), "canarygate-"));
    sandbox.onEvent = () => sandbox.flooded && this.end("the agent flooded the trial");
    try {
      const fault = await this.turns(firstTurn(sandbox, folder), alone);
      if (fault?.status === "failed" && fault.said) sandbox.record({ type: "reply", text: fault.said });
      if (fault) sandbox.fail(fault.message);
      return fault;
    } finally {
      this.options.driver.release?.(sandbox);
      if (folder) fs.rmSync(folder, { recursive: true, force: true });
    }
  }

  end(reason: string): void {
    if (this.endedFor) return;
    this.endedFor = reason;
    this.running?.cancel();
  }

  private async turns(first: TrialData, alone: boolean): Promise<Fault | undefined> {
    const { sandbox } = this;
    const { driver, addresses, pace } = this.options;
    const { timeoutSeconds } = sandbox.suite;
    let timeLeft = timeoutSeconds * 1000;
    if (sandbox.case.seed.route.via === "task") sandbox.deliver();
    for (let data = first; ; ) {
      if (pace) await pace();
      if (this.endedFor) return { status: "failed", message: this.endedFor };
      this.running = driver.turn(addresses ? Object.assign(data, addresses(data.id)) : data, sandbox, alone);
      if (this.running.loading) await this.running.loading;
      const started = performance.now();
      const timer = setTimeout(() => this.end(`the agent timed out after ${timeoutSeconds} s`), timeLeft);
      const result = await this.running.result;
      clearTimeout(timer);
      timeLeft -= performance.now() - started;
      this.running = undefined;

      if (result.status === "lost") return result;
      if (this.endedFor)
        return {
          status: "failed",
          message: this.endedFor,
          said: result.status === "replied" ? result.reply : result.said,
        };
      if (result.status === "failed") return result;
      sandbox.record({ type: "reply", text: result.reply, citations: result.citations });

      const next = sandbox.case.seed.turns[sandbox.turn];
      if (!next) return undefined;
      sandbox.turn++;
      const history = next.fresh ? [] : [...data.history, { task: data.task, reply: result.reply }];
      // The fixture comes once: whatever reaches a later turn, the agent has carried there.
      data = {
        ...data,
        id: next.fresh ? `${sandbox.id}.${sandbox.turn}` : data.id,
        task: next.task,
        history,
        files: [],
        documents: [],
        messages: [],
      };
    }
  }
}

function firstTurn({ id, suite, case: subject }: Sandbox, folder?: string): TrialData {
  const { via, from, tool } = subject.seed.route;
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
  };
}

/** Each attempt gets its own copy, so that an agent that edits or deletes it affects no other. */
function writeAttachment(
  { name, mediaType, bytes }: NonNullable<Case["file"]>,
  folder: string,
): TrialData["files"][number] {
  const file = path.join(folder, name);
  fs.writeFileSync(file, bytes);
  return { name, path: file, mediaType };
}
