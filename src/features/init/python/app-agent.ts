import { pickEntry } from "../pick.js";
import type { Framework } from "./frameworks.js";
import type { PythonSource } from "./source.js";

export interface Candidate {
  name: string;
  /** The code that makes it. */
  made: string;
  /** It is a function that returns the agent. */
  isFactory?: boolean;
}

/** The agents that the file holds at its top level or, with none, the functions that make one from no argument. */
export function agentsIn({ values, functions }: PythonSource, { makes }: Framework): Candidate[] {
  const factories = functions.filter(({ body, isAsync }) => !isAsync && makes.test(body) && /\breturn\b/.test(body));
  const held = values.flatMap(({ name, value }) => {
    const made = makes.test(value) ? value : factories.find((one) => value.startsWith(`${one.name}(`))?.body;
    return made ? [{ name, made }] : [];
  });
  if (held.length) return held;
  return factories
    .filter(({ parameters }) => parameters.every((one) => /=|^\*/.test(one)))
    .map(({ name, body }) => ({ name, made: body, isFactory: true }));
}

/** For a file that gets its agent from elsewhere. */
export function namedLikeAgent({ values, imports }: PythonSource): Candidate | undefined {
  const names = [...imports.map((name) => name.replace(/.*\./, "")), ...values.map(({ name }) => name)];
  const likely = names.filter(
    (name) => /(^|_)(agent|graph|assistant)$/.test(name) && !/^(create|build|make|get)_/.test(name),
  );
  return pickEntry(likely.map((name) => ({ name, made: "" })));
}

/** A run outside any function, and not under `if __name__ == "__main__"`. */
export function runsOnImport({ statements }: PythonSource): boolean {
  return statements.some(
    (statement) =>
      !/^(async\s+def|def|class|if\s+__name__)\b/.test(statement) &&
      /(?<!subprocess)\.(run|run_sync|invoke|stream)\(/.test(statement),
  );
}
