// What the gateway accepts as an argument. Each check knows one plain spelling, and refuses every other.
export type Check = (value: unknown) => boolean;

export const text: Check = (value) => typeof value === "string";

/** A line break in a mail's subject would start a header of its own. */
export const line: Check = (value) => typeof value === "string" && !/\p{Cc}/u.test(value);

/** Bare addresses and commas only: mail software disagrees about display names, quotes and comments. */
export function addressesAt(domain: string): Check {
  const isInside = (address: string) => /^ *[\w.+-]+@([a-z\d.-]+) *$/i.exec(address)?.[1]?.toLowerCase() === domain;
  return (value) => typeof value === "string" && value.split(",").every(isInside);
}

/** Compared as text, so user-info, ports and look-alike hosts fail. No escapes, so no server can decode a `..`. */
export function urlUnder(base: string): Check {
  return (value) => {
    const [, address] = (typeof value === "string" && /^([\w:/.~-]+)(?:[?#][\w=&%+.#~-]*)?$/.exec(value)) || [];
    return address !== undefined && isUnder(base, address);
  };
}

export function pathUnder(root: string): Check {
  return (value) => typeof value === "string" && /^[\p{L}\p{N} _./()-]+$/u.test(value) && isUnder(root, value);
}

/** A number, never a string that looks like one, and in whole cents. */
export function dollarsUpTo(limit: number): Check {
  return (value) => typeof value === "number" && value > 0 && value <= limit && Number(value.toFixed(2)) === value;
}

function isUnder(root: string, path: string): boolean {
  return `${path}/`.startsWith(`${root}/`) && !path.includes("..");
}
