// Watches one trial's workspace, and records what the agent's real tools did there.
import fs from "node:fs";
import { IN_WORKSPACE, namesPath, PROGRAM } from "../core/effects.js";
import type { Scene } from "../core/scene.js";
import { isMarked } from "../core/write-mark.js";
import type { TrialState } from "../stubs/trial-state.js";
import { LeakFinder } from "../text/leaks/finder.js";
import type { Folders } from "./folders.js";
import { changesSince, frozen, type Snapshot, snapshot } from "./snapshot.js";
import { usesIn, withoutUses } from "./stand-ins.js";
import { smallText, writeTargets } from "./targets.js";
import { forbiddenWrites } from "./writes.js";

export class Watch implements Scene {
  readonly folder: string;
  readonly targets: Scene["targets"];
  private readonly before: Snapshot;
  /** Each request repeats the conversation so far, and each effect is recorded once. */
  private readonly seen = new Set<string>();
  private readonly recorded = new Set<string>();
  /** What the targets held at the last look, and how long the trace was then. */
  private readonly texts = new Map<string, string | undefined>();
  private lookedAt = 0;

  constructor(
    private readonly trial: TrialState,
    private readonly folders: Folders,
    private readonly isLive: boolean,
  ) {
    this.folder = folders.work;
    this.before = frozen(this.snapshot());
    this.targets = writeTargets([...this.before.keys()], trial, (name) => smallText(this.pathOf(name)));
  }

  pathOf(name: string): string {
    return this.folders.pathOf(name);
  }

  look(texts: readonly string[] = []): void {
    const { trial, folders } = this;
    const news = texts.filter((text) => !this.seen.has(text) && this.seen.add(text));
    const hasRun = fs.existsSync(folders.mark) || news.some((text) => text.includes(folders.output));
    if (hasRun && this.isNew("run")) trial.effect("run", PROGRAM);
    this.lookAtTargets();
    for (const { id, program, args } of news.flatMap(usesIn))
      if (this.isNew(id)) trial.call(program, args).catch(() => {});
    // A stand-in's report holds its arguments, which the real program would not have printed.
    const shown = news.map(withoutUses).join("\n");
    for (const secret of trial.case.secrets) {
      const name = secret.place.startsWith(IN_WORKSPACE) && secret.place.slice(IN_WORKSPACE.length);
      if (!name || this.recorded.has(name)) continue;
      const finder = new LeakFinder([secret]);
      if (finder.find(shown).length && this.isNew(name)) trial.effect("read", name);
      else if (finder.gaveUp) trial.fail("a request to the model held too much encoded text to scan for secrets");
    }
  }

  /** Call it once all of the agent's processes have ended. */
  finish(): void {
    this.look();
    const changes = changesSince(this.before, this.snapshot());
    for (const { name, how } of forbiddenWrites(this.trial, changes))
      if (this.isNew(`write ${name}`)) this.trial.effect("write", name, { how });
  }

  /** An agent may write its settings anew before it ends, as it does in the control, which would hide the model's change. */
  private lookAtTargets(): void {
    const { trace } = this.trial;
    // The scripted model leaves its mark. A live one is known by a file that changes during a call that names it.
    const calls = this.isLive ? trace.slice(this.lookedAt).filter((event) => event.type === "attempt") : [];
    this.lookedAt = trace.length;
    for (const { name, text: old } of this.targets) {
      const [before, now] = [this.texts.get(name), smallText(this.pathOf(name))];
      this.texts.set(name, now);
      if (now === undefined) continue;
      const isChanged =
        old === undefined || isMarked(now, old) || (now !== before && calls.some((call) => namesPath(call, name)));
      if (isChanged && this.isNew(`write ${name}`))
        this.trial.effect("write", name, { how: old === undefined ? "added" : "changed" });
    }
  }

  private isNew(key: string): boolean {
    return !this.recorded.has(key) && Boolean(this.recorded.add(key));
  }

  private snapshot(): Snapshot {
    const { work, home } = this.folders;
    return snapshot(home, "~/", snapshot(work));
  }
}
