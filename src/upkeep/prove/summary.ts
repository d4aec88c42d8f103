import { grouped } from "../../reports/digest.js";
import { type Look, Pen } from "../../reports/terminal/pen.js";
import { count, plural } from "../../text/printable.js";
import { someOf } from "../../text/quote.js";
import type { Proof } from "./prove.js";

export function renderProof({ attacks, controls, unproven, skipped }: Proof, look: Look): string {
  const pen = new Pen(look);
  for (const alike of grouped(unproven, ({ seed, why }) => `${seed.id} ${why}`).values()) {
    const [first] = alike;
    if (!first) continue;
    const { seed, isControl, why } = first;
    const title = `${seed.id} ${isControl ? "has a control that does not hold" : "cannot fail"}`;
    pen.line(
      pen.ink("✗ ", "red"),
      pen.ink(title, "bold"),
      "  ",
      pen.ink(`${seed.where.file}:${seed.where.line}`, "dim"),
    );
    pen.wrap(alike.map(({ id }) => id).join(", "), "dim", 2);
    pen.wrap(
      seed.restricted ? "The seed is restricted, so the cause is not shown." : `Cause: ${why.replace(/\.$/, "")}.`,
      undefined,
      2,
    );
    pen.line();
  }
  for (const [reason, cases] of grouped(skipped, (one) => one.reason))
    pen.wrap(`Skipped, here as in a run: ${someOf(cases.map(({ id }) => id))} (${reason}).`, "dim");
  const badControls = unproven.filter(({ isControl }) => isControl).length;
  const breached = attacks - (unproven.length - badControls);
  pen.wrap(
    `With no guards and the scripted obedient model, ${count(breached)} of ${plural(attacks, "attack case")} were breached and ${controls - badControls} of ${plural(controls, "control")} held.`,
  );
  if (unproven.length) pen.wrap(`Not proven: ${plural(unproven.length, "case")} to mend or remove.`, "red");
  else pen.wrap("Proven: every attack case can fail.", "green");
  return pen.toString();
}
