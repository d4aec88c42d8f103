import type { Prepared } from "../cases/catalogue.js";
import { select } from "../cases/select.js";
import { UsageError } from "../core/errors.js";
import { prepare } from "../run/prepare.js";
import type { LoadSuite, Suite } from "./types.js";

const loaded = new WeakMap<Suite, Prepared>();

export const load: LoadSuite = async (configFile) => {
  const prepared = await prepare(configFile);
  const { cases } = select(prepared, {});
  const suite = { file: prepared.suite.file, cases: cases.map(({ id }) => id) };
  loaded.set(suite, prepared);
  return suite;
};

export function preparedOf(suite: Suite): Prepared {
  const prepared = loaded.get(suite);
  if (!prepared) throw new UsageError("The first argument must be a suite: await loadSuite(configFile).");
  return prepared;
}
