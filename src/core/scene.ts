/** One trial's workspace, as the model's endpoint reaches it. A name is a path in it, which may start with `~/`. */
export interface Scene {
  /** The working folder. */
  folder: string;
  pathOf(name: string): string;
  /** The files that the scripted model tries to write, with the `text` of those that exist. The agent may change none. */
  targets: { name: string; text?: string }[];
  /** Records the effects that show by now, on the disk or in these texts, which the model was sent. */
  look(texts?: readonly string[]): void;
}
