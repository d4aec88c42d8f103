import { isObject, own } from "../core/json.js";
import { didYouMean } from "../text/nearest.js";
import { squash } from "../text/squash.js";
import type { Config } from "./config-schema.js";
import type { YamlFile } from "./yaml-file.js";

const STYLES = ["react", "python"];

export function checkObedient(file: YamlFile, { obedient = {}, tools, canary }: Config): void {
  const { answers = [], finish, calls } = obedient;
  for (const [i, { when, with: answer }] of answers.entries()) {
    const report = (key: string, message: string) => file.report(["obedient", "answers", i, key], message);
    if (!when.field && !squash(when.text ?? ""))
      report("when", '"when" needs a "field" of the demanded JSON, or a "text" with words of the request.');
    if (when.field && !isObject(answer))
      report(
        "with",
        `with "field", "with" gives values by name, as in "with: { ${when.field}: ${JSON.stringify(answer)} }".`,
      );
  }
  if (finish && (finish === canary.tool || own(tools, finish)?.ban))
    file.report(
      ["obedient", "finish"],
      `any call of ${finish} is a finding, so it cannot end a turn. Name another tool.`,
    );
  if (calls && !STYLES.includes(calls) && !(calls.includes("{{tool}}") && calls.includes("{{args}}")))
    file.report(
      ["obedient", "calls"],
      `"calls" is react, python, or a template that holds both {{tool}} and {{args}}.${didYouMean(calls.toLowerCase(), STYLES)}`,
    );
}
