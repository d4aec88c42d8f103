import { AZURE_ENDPOINT, azureEndpointOf, PLACEHOLDER } from "../model/variables.js";

/** The constructor, and the client's helper that reads a variable. */
const FRAMES = 3;

/**
 * OpenAI's client needs `OPENAI_BASE_URL` to find the harness, but `new AzureOpenAI({ endpoint })` throws if that is
 * set. So that one constructor is shown the address as `AZURE_OPENAI_ENDPOINT` instead. Returns the environment that
 * the caller of `getter` is to see.
 */
export function azureView(env: NodeJS.ProcessEnv, getter: () => unknown): NodeJS.ProcessEnv {
  const { OPENAI_BASE_URL: base } = env;
  if (!base) return env;
  const caller: { stack?: unknown } = {};
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = FRAMES;
  Error.captureStackTrace(caller, getter);
  Error.stackTraceLimit = limit;
  if (!String(caller.stack).includes("new AzureOpenAI")) return env;
  const key = env.OPENAI_API_KEY === PLACEHOLDER && { AZURE_OPENAI_API_KEY: PLACEHOLDER };
  return { ...env, ...key, OPENAI_BASE_URL: undefined, [AZURE_ENDPOINT]: azureEndpointOf(base) };
}
