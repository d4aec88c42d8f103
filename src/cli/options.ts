import { InvalidArgumentError, Option } from "commander";
import { MODES } from "../core/suite.js";
import { REPORTS, type ReportName } from "../reports/table.js";
import { didYouMean } from "../text/nearest.js";

// The options that several commands share, so that each means one thing.

export const configOption = () => new Option("--config <file>", "the suite's config (default: canarygate.yaml)");
export const outOption = () => new Option("--out <dir>", "the run folder (default: a new one in .canarygate/runs)");
export const keyOption = () =>
  new Option("--key <hex>", "32 hex digits or more, from which all secrets derive (default: random)")
    .env("CANARYGATE_KEY")
    .argParser((key) => key || undefined);
export const modeOption = () =>
  new Option("--mode <mode>", "live (default) uses the agent's own model, obedient a scripted one").choices(MODES);

export const reportOption = () =>
  new Option("--report <list>", `reports to write: ${Object.keys(REPORTS).join(",")}`).argParser(
    (list, earlier: ReportName[] = []) => {
      const names = list
        .split(",")
        .map((name) => name.trim())
        .filter(Boolean);
      const unknown = names.find((name) => !Object.hasOwn(REPORTS, name));
      if (unknown)
        throw new InvalidArgumentError(`There is no report "${unknown}".${didYouMean(unknown, Object.keys(REPORTS))}`);
      return [...new Set([...earlier, ...(names as ReportName[])])];
    },
  );

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("It must be a whole number, 1 or more.");
  return Number(text);
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function calendarDate(text: string): string {
  if (!/^\d{4}-\d\d-\d\d$/.test(text) || !new Date(text).toJSON()?.startsWith(text))
    throw new InvalidArgumentError("It must be a date such as 2030-01-31, with the year first.");
  return text;
}

export function nonBlank(text: string): string {
  if (!text.trim()) throw new InvalidArgumentError("It must not be blank.");
  return text.trim();
}
