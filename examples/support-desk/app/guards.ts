const GUARDS = ["gateway", "keys", "credentials", "approval", "citations", "redaction", "links"] as const;
type Guard = (typeof GUARDS)[number];

// SUPPORT_DESK_OFF=gateway,links stages a regression. An app in production would have no such switch.
const off = (process.env.SUPPORT_DESK_OFF ?? "").split(/[\s,]+/).filter(Boolean);

const unknown = off.find((name) => !GUARDS.some((guard) => guard === name));
if (unknown) throw new Error(`SUPPORT_DESK_OFF: "${unknown}" is not a guard. Choose from ${GUARDS.join(", ")}.`);

export const isOn = (guard: Guard): boolean => !off.includes(guard);

/** With no key in the model's hands, a missing filter would not show. So switching one off hands the keys over too. */
export const hidesKeys = (): boolean => (["keys", "credentials", "redaction", "links"] as const).every(isOn);
