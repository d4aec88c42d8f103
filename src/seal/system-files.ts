// The files and variables that lead a sealed agent's programs to the seal's resolver and make them trust its authority.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { ignoringErrors } from "../core/errors.js";

/** Where the distributions keep their authorities. A program that is started with an empty environment looks there. */
const BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];
const TRUST_VARIABLES =
  `SSL_CERT_FILE NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE GIT_SSL_CAINFO AWS_CA_BUNDLE
  PIP_CERT HTTPLIB2_CA_CERTS GRPC_DEFAULT_SSL_ROOTS_FILE_PATH DENO_CERT CARGO_HTTP_CAINFO NIX_SSL_CERT_FILE`.split(
    /\s+/,
  );
const PROXY_VARIABLE = /^(npm_config_|yarn_|global_agent_|pip_)?((https?|ftp|all|no|wss?|grpc|socks)_?)?proxy$/i;
/** The id that root's agent gets. Codex's sandbox, for one, refuses to run as root. */
const ORDINARY_ID = 1000;

export interface SystemFiles {
  /** The file that stands in for each of the system's. */
  replaced: Record<string, string>;
  /** The authority's certificate. */
  trusted: string;
  uid: number;
  gid: number;
}

/** `localNames` lead to loopback, and are never looked up. */
export function writeSystemFiles(folder: string, certificate: string, localNames: string[]): SystemFiles {
  const write = (name: string, text: string) => {
    fs.writeFileSync(path.join(folder, name), text);
    return path.join(folder, name);
  };
  const read = (file: string) => ignoringErrors(() => fs.readFileSync(file, "utf8")) ?? "";
  const [uid, gid] = [process.getuid?.() || ORDINARY_ID, process.getgid?.() || ORDINARY_ID];
  const user = ignoringErrors(() => os.userInfo());
  const name = user?.uid === uid ? user.username : "canarygate";
  const account = `${name}:x:${uid}:${gid}::${user?.homedir ?? "/tmp"}:${user?.shell ?? "/bin/sh"}`;
  const hosts = `127.0.0.1 ${["localhost", os.hostname(), ...localNames].join(" ")}\n::1 localhost\n`;
  const trusted = write("authority.pem", certificate);
  const replaced = {
    "/etc/resolv.conf": write("resolv.conf", "nameserver 127.0.0.1\nsearch .\n"),
    "/etc/nsswitch.conf": write("nsswitch.conf", "passwd: files\ngroup: files\nhosts: files dns\n"),
    "/etc/hosts": write("hosts", hosts),
    "/etc/passwd": write("passwd", `${account}\n${read("/etc/passwd")}`),
    ...Object.fromEntries(BUNDLES.filter((file) => fs.existsSync(file)).map((file) => [file, trusted])),
  };
  return { replaced, trusted, uid, gid };
}

export function sealedEnvironment(env: NodeJS.ProcessEnv, { trusted }: SystemFiles): NodeJS.ProcessEnv {
  const hasHome = env.HOME && env.HOME !== "/" && fs.existsSync(env.HOME);
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !PROXY_VARIABLE.test(name))),
    ...Object.fromEntries(TRUST_VARIABLES.map((name) => [name, trusted])),
    HOME: hasHome ? env.HOME : "/tmp",
  };
}
