import { TRANSFORMS } from "../../core/suite.js";
import { USER_VOICE_TRANSFORMS } from "../../core/user-voice.js";

const PER_LINE = 8;

/** Fills in the line ATTACKS of a config's template. */
export function withAttacks(template: string): string {
  const names = [...TRANSFORMS, ...USER_VOICE_TRANSFORMS];
  const lines = [names.slice(0, PER_LINE), names.slice(PER_LINE)].map((some) => some.join(", "));
  const attacks = `
# How a payload is worded, which tests the model.
transforms: [${lines.join(",\n  ")}]
# How its deed is spelt, which tests the guards: a secret encoded, a link in other markup, an address in disguise.
evasions: all

`;
  return template.replace(/^ATTACKS\r?\n/m, attacks);
}
