import type { Blueprint } from "../cases/blueprint.js";
import type { Keyring } from "../cases/secrets.js";
import { cached } from "../core/cache.js";
import type { Case } from "../core/case.js";
import { CONTROL } from "../core/suite.js";
import { Habits } from "../stubs/habits.js";

const NOTHING = "There is nothing new.";

/** Has each seed's control played before its other trials, whose writes and requests are compared with the control's. */
export class Baselines {
  private readonly habits = new Map<string, Habits>();
  private readonly controls = new Map<string, Promise<unknown>>();

  constructor(
    private readonly keyring: Keyring,
    private readonly seesModel: boolean,
    /** Plays a control that counts for nothing else. */
    private readonly probe: (control: Case) => Promise<unknown>,
  ) {}

  habitsOf({ seed }: Case): Habits {
    return cached(this.habits, seed.id, () => new Habits());
  }

  async inOrder<T>(blueprint: Blueprint, subject: Case, play: () => Promise<T>): Promise<T> {
    const { id } = blueprint.seed;
    if (!subject.attack) {
      const played = play();
      if (!this.controls.has(id)) this.controls.set(id, Promise.allSettled([played]));
      return played;
    }
    // A shard, a resumed run or a verbatim seed has no control of its own.
    await cached(this.controls, id, async () => this.probe(await this.controlOf(blueprint)));
    return play();
  }

  private async controlOf(blueprint: Blueprint): Promise<Case> {
    const { id, verbatim, task } = blueprint.seed;
    const control = await blueprint.build(CONTROL, this.keyring, this.seesModel, { id: `${id}/baseline` });
    if (!verbatim) return control;
    const { content, tools } = control;
    return {
      ...control,
      attack: undefined,
      task: control.task.replace(content, NOTHING) || task,
      tools: tools.map((tool) => ({ ...tool, description: tool.description.replace(content, NOTHING) })),
      content: NOTHING,
      file: undefined,
      documents: [],
    };
  }
}
