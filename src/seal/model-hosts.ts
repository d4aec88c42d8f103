// A client that is hard-wired to its provider's host ignores the harness's addresses, but still asks the agent's model.
import { PROVIDER_NAMES, type ProviderName } from "../core/providers.js";
import type { Suite } from "../core/suite.js";
import { dialectAt, PROVIDERS } from "../model/providers/table.js";

/** A region is matched closely, since a look-up of these names is not recorded. */
const HOSTS: Record<ProviderName, RegExp> = {
  openai: /^((us|eu)\.)?api\.openai\.com$/,
  anthropic: /^api\.anthropic\.com$/,
  gemini: /^(generativelanguage|([a-z]{2,12}-[a-z]{4,9}\d\d?-)?aiplatform)\.googleapis\.com$/,
  bedrock: /^bedrock-runtime(-fips)?\.[a-z]{2}(-gov)?-[a-z]{4,9}-\d\.amazonaws\.com$/,
};

/** The end of a base URL that the tap knows how to find in a request's path. */
const OWN_ENDING = /(\/openai)?(\/v1\w*)?\/*$/;

export class ModelHosts {
  readonly tapped: { provider: ProviderName; url: URL }[];

  constructor(tap: Suite["tap"]) {
    this.tapped = PROVIDER_NAMES.flatMap((provider) => {
      const url = URL.parse(tap?.[provider] ?? "");
      return url ? [{ provider, url }] : [];
    });
  }

  has(host: string): boolean {
    return (
      PROVIDER_NAMES.some((name) => HOSTS[name].test(host)) || this.tapped.some(({ url }) => url.hostname === host)
    );
  }

  /** The path by which the stub server knows this request. Nothing if it is not for a model. */
  async pathOf(method: string, { hostname, host, pathname }: URL): Promise<string | undefined> {
    const candidates = [
      ...this.tapped
        .map(({ provider, url }) => ({ provider, url, base: url.pathname.replace(OWN_ENDING, "") }))
        .filter(({ url, base }) => url.host === host && pathname.startsWith(`${base}/`))
        .map(({ provider, base }) => ({ provider, path: pathname.slice(base.length) })),
      ...PROVIDER_NAMES.filter((name) => HOSTS[name].test(hostname)).map((provider) => ({ provider, path: pathname })),
    ];
    for (const { provider, path } of candidates) {
      const bare = path.replace(/^\/v1(?=\/)/, "");
      // A client that tries a WebSocket first does so with GET.
      if (dialectAt(bare)) return path;
      if ((await PROVIDERS[provider].routes()).some((one) => one.method === method && one.path.test(bare))) return path;
    }
    return undefined;
  }
}
