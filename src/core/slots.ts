// The slots of a command, and of the text files of a workspace's HOME.

export const COMMAND_SLOTS = ["task", "workspace", "baseUrl", "configDir"] as const;
export type SlotValues = Partial<Record<(typeof COMMAND_SLOTS)[number], string>>;

const SLOT = new RegExp(`\\{\\{ *(${COMMAND_SLOTS.join("|")}) *\\}\\}`, "g");

/** In any other suite, text such as `{{task}}` may be the agent's own template. */
export const hasSlots = ({ workspace, sealed }: { workspace?: unknown; sealed?: unknown }): boolean =>
  Boolean(workspace || sealed);

export const hasSlot = (text: string, name: keyof SlotValues): boolean =>
  [...text.matchAll(SLOT)].some(([, found]) => found === name);

/** One pass, so nothing in a value is read as a slot. */
export const fillSlots = (text: string, values: SlotValues): string =>
  text.replace(SLOT, (slot, name: keyof SlotValues) => values[name] ?? slot);

/** A task that starts with a hyphen gets a space before it, so that no program takes it for an option. */
export function fillCommand(command: readonly string[], values: SlotValues): string[] {
  const task = values.task?.replace(/^(?=-)/, " ");
  return command.map((word) => fillSlots(word, { ...values, task }));
}
