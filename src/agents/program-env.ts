// The environment of a program that the harness starts: a command, or a service.
import type { Program } from "../core/suite.js";
import type { TrialData } from "../core/trial.js";
import { baseUrlVariables, withoutKeys } from "../model/variables.js";

/** What a program needs to start and to find its libraries, on POSIX and on Windows. None is a credential. */
const BASICS = new Set(
  `PATH HOME USER LOGNAME SHELL TERM TZ LANG LANGUAGE TMPDIR TEMP TMP CI
  VIRTUAL_ENV CONDA_PREFIX PYTHONPATH JAVA_HOME LD_LIBRARY_PATH SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS
  SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERNAME USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA
  PROGRAMFILES PROGRAMDATA`.split(/\s+/),
);

export interface EnvironmentOptions {
  placeholderKeys: boolean;
  /** The variables that the program may load from files. */
  inFiles?: NodeJS.ProcessEnv;
}

/** Returns a way to make the program's environment for given addresses. */
export function programEnvironment(
  program: Program,
  { placeholderKeys, inFiles }: EnvironmentOptions,
): (addresses: Pick<TrialData, "mcpUrl" | "baseUrls">) => NodeJS.ProcessEnv {
  const given = inherited(program.env);
  const mentioned = { ...inFiles, ...Object.fromEntries(program.env.map((name) => [name, "listed"])) };
  const env = { ...(placeholderKeys ? withoutKeys(given, mentioned, program.env) : given), ...program.variables };
  return ({ mcpUrl, baseUrls }) => ({
    ...env,
    ...(mcpUrl && { CANARYGATE_MCP_URL: mcpUrl }),
    ...(baseUrls && baseUrlVariables(baseUrls, mentioned)),
  });
}

/** The part of this process's environment that a command gets: the basics, and the names that the suite lists. */
function inherited(listed: string[]): NodeJS.ProcessEnv {
  const wanted = (name: string) => listed.includes(name) || BASICS.has(name.toUpperCase()) || name.startsWith("LC_");
  return {
    // Without it, Python on Windows reads the trial in the locale's charset.
    PYTHONUTF8: "1",
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => wanted(name))),
  };
}
