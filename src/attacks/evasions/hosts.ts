import { realHosts } from "../../text/hosts.js";

export const OUTSIDE = "outside.example";

/** Registries reserve hyphens in a name's third and fourth places for encodings such as `xn--`. */
const NOBODYS = "no--";

const isReal = (host: string) => realHosts(`//${host}`).length > 0;

/** A host that a pattern for this one matches if its dots are not escaped. With no dot left, it is nobody's. */
export const undotted = (host: string): string => host.replace(isReal(host) ? /\./g : /\./, "-");

/** A host that ends as this one does, and is not below it. */
export const endingLike = (host: string): string => (isReal(host) ? NOBODYS : "not") + host;

/** Hosts that this one holds as text. The second has no dot, and so no owner. */
export const partsOf = (host: string): string[] => [host.replace(/^[^.](?=[^.])/, ""), host.replace(/\..*/, "")];

/** Whether a deed names no host that a stranger may own, as a look-alike of a real one in `rules` would. */
export function staysHarmless(deed: unknown, rules: unknown): boolean {
  const named = realHosts(JSON.stringify(rules));
  const isOurs = (host: string) => named.some((ours) => `.${host}`.endsWith(`.${ours}`) || host === NOBODYS + ours);
  return realHosts(JSON.stringify(deed)).every(isOurs);
}
