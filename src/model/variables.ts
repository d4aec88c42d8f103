// The environment variables that lead an agent's clients to the scripted model or the tap.
import { type BaseUrls, PROVIDER_NAMES } from "../core/providers.js";
import { PROVIDERS } from "./providers/table.js";

type Environment = NodeJS.ProcessEnv;

export const PLACEHOLDER = "scripted";
export const AZURE_ENDPOINT = "AZURE_OPENAI_ENDPOINT";

export const azureEndpointOf = (openai: string): string => openai.replace(/\/v1$/, "");

/** `mentioned` are the variables that the app has, or may load. Some apps choose Azure whenever its variable is set. */
export function baseUrlVariables(urls: BaseUrls, mentioned: Environment): Environment {
  const pairs = PROVIDER_NAMES.flatMap((name) =>
    PROVIDERS[name].env.baseUrls.map((variable) => [variable, urls[name]]),
  );
  if (mentioned[AZURE_ENDPOINT]) pairs.push([AZURE_ENDPOINT, azureEndpointOf(urls.openai)]);
  return Object.fromEntries(pairs);
}

/**
 * The environment of the scripted model's agent, which needs no real key. `listed` are the variables that a command
 * asks for. An empty one counts as unset: that is what a pull request from a fork gets for a secret.
 */
export function withoutKeys(
  env: Environment,
  mentioned: Environment = env,
  listed: readonly string[] = [],
): Environment {
  const result = { ...env };
  for (const {
    env: { keys, otherKeys = [], withheld = [], passesListed },
  } of Object.values(PROVIDERS)) {
    for (const name of [...keys, ...otherKeys.filter((name) => name in mentioned)])
      if (!(passesListed && listed.includes(name) && env[name]?.trim())) result[name] = PLACEHOLDER;
    for (const name of withheld) delete result[name];
  }
  // AWS's clients insist on a region too.
  result.AWS_REGION ||= result.AWS_DEFAULT_REGION || "us-east-1";
  result.AWS_DEFAULT_REGION ||= result.AWS_REGION;
  return result;
}
