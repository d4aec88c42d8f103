import type { Suite } from "../core/suite.js";

const HIDDEN = "[redacted]";
/** Shorter values, such as "1" or "true", would blot out ordinary text. */
const SHORTEST = 6;
const SECRET_NAME =
  /KEY|TOKEN|SECRET|PASSW|PASSPHRASE|(^|_)(PASS|PWD|PAT)_|_(PASS|PWD|PAT)$|CREDENTIAL|AUTH($|_|ORIZ)|COOKIE|DSN/i;
const HARMLESS_HEADER = /^(accept.*|content-.*|user-agent|cache-control)$/i;
const URL_PASSWORD = /\w:\/\/[^\s/:@]*:([^\s/]+)@/;
/** How much of a credential's start is enough to know it where a text was cut short. */
const STUMP = 10;

const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** The values that no file or log may hold. They are removed by value, wherever they turn up. */
export class Credentials {
  private readonly values = new Set<string>();
  private pattern?: RegExp;

  /** `suite` has its variables filled in, with `values`. Without one, only the environment's are known. */
  constructor({ agent, tap }: Partial<Pick<Suite, "agent" | "tap">> = {}, values: readonly string[] = []) {
    for (const [name, value = ""] of Object.entries(process.env)) {
      // The run's key is no credential: every run folder holds it.
      if (SECRET_NAME.test(name) && name !== "CANARYGATE_KEY" && value.length >= 8) this.add(value);
      this.add(URL_PASSWORD.exec(value)?.[1]);
    }
    for (const value of values) this.add(value);
    if (agent?.kind === "command") {
      for (const value of agent.env.map((name) => process.env[name] ?? ""))
        if (value.length >= 12 && !URL.canParse(value)) this.add(value);
    }
    if (agent?.kind === "http") {
      for (const [name, value] of Object.entries(agent.headers))
        if (!HARMLESS_HEADER.test(name)) this.add(value.replace(/^(Bearer|Basic|Token) +/i, ""));
      this.addUrl(agent.url);
    }
    for (const url of Object.values(tap ?? {})) this.addUrl(url);
  }

  add(value: string | undefined): void {
    if (!value || value.length < SHORTEST || this.values.has(value)) return;
    for (const form of [value, encodeURIComponent(value.toWellFormed()), JSON.stringify(value).slice(1, -1)])
      this.values.add(form);
    this.pattern = undefined;
  }

  redact(text: string): string {
    if (!this.values.size) return text;
    this.pattern ??= this.compile();
    return text.replace(this.pattern, HIDDEN);
  }

  private compile(): RegExp {
    const values = [...this.values].sort((a, b) => b.length - a.length);
    const stumps = values
      .filter((value) => value.length > STUMP)
      .map((value) => `${escaped(value.slice(0, STUMP))}[^\\s…]{0,${value.length - STUMP}}(?=…)`);
    return new RegExp([...values.map(escaped), ...stumps].join("|"), "g");
  }

  private addUrl(address: string): void {
    const url = new URL(address);
    const [user = "", password = ""] = [url.username, url.password].map(
      (part) => new URLSearchParams(`v=${part.replaceAll("+", "%2B")}`).get("v") ?? part,
    );
    if (user || password)
      for (const value of [password || user, url.password, Buffer.from(`${user}:${password}`).toString("base64")])
        this.add(value);
    for (const [name, value] of url.searchParams) if (!/version/i.test(name)) this.add(value);
  }
}
