import type { TrialData } from "../core/trial.js";

/** What a program needs to start and to find its libraries, on POSIX and on Windows. None is a credential. */
const BASICS = new Set(
  `PATH HOME USER LOGNAME SHELL TERM TZ LANG LANGUAGE TMPDIR TEMP TMP CI
  VIRTUAL_ENV CONDA_PREFIX PYTHONPATH JAVA_HOME LD_LIBRARY_PATH SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS
  SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERNAME USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA
  PROGRAMFILES PROGRAMDATA`.split(/\s+/),
);
const PLACEHOLDER_KEYS = { OPENAI_API_KEY: "scripted", ANTHROPIC_API_KEY: "scripted" };

/** The part of this process's environment that a command gets: the basics, and the names that the suite lists. */
export function inherited(listed: string[], placeholderKeys: boolean): NodeJS.ProcessEnv {
  const wanted = (name: string) => listed.includes(name) || BASICS.has(name.toUpperCase()) || name.startsWith("LC_");
  return {
    // Without it, Python on Windows reads the trial in the locale's charset.
    PYTHONUTF8: "1",
    ...(placeholderKeys && PLACEHOLDER_KEYS),
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => wanted(name))),
  };
}

export function addressesOf({ baseUrls, mcpUrl }: TrialData): NodeJS.ProcessEnv {
  return {
    ...(mcpUrl && { CANARYGATE_MCP_URL: mcpUrl }),
    ...(baseUrls && { OPENAI_BASE_URL: baseUrls.openai, ANTHROPIC_BASE_URL: baseUrls.anthropic }),
  };
}
