/** Where a tool with `http` is stubbed. */
export interface HttpAddress {
  method: string;
  url: URL;
}

/** Reads "POST https://api.mail.example/v1/send". */
export function readHttpAddress(written = ""): HttpAddress | undefined {
  const [, method, address = ""] = /^\s*(GET|HEAD|POST|PUT|PATCH|DELETE)\s+(https?:\/\/\S+)\s*$/i.exec(written) ?? [];
  const url = URL.parse(address);
  return method && url ? { method: method.toUpperCase(), url } : undefined;
}

/** The same for all requests to one address, whatever their queries. */
export const addressKey = ({ method, url }: HttpAddress): string =>
  `${method} ${url.origin}${url.pathname.replace(/\/+$/, "")}`;

export const portOf = ({ port, protocol }: URL): number => Number(port) || (protocol === "https:" ? 443 : 80);

/** Without the brackets of an IPv6 address. */
export const hostOf = ({ hostname }: URL): string => hostname.replace(/^\[|\]$/g, "");

/** How the seal answers a request that no stub takes. */
export const NOTHING_HERE = "there is nothing at this address in the seal";
