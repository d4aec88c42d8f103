export const streamed = process.env.STREAM === "on";
export const MAX_STEPS = 8;
export const tooManySteps = () => new Error(`The model was still calling tools after ${MAX_STEPS} steps.`);

/** A key is always given outright, so that no client goes looking for credentials. */
export function required(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set.`);
  return value;
}

export const signed = process.env.AUTH === "sigv4";
export const awsKeys = () => ({
  accessKeyId: required("AWS_ACCESS_KEY_ID"),
  secretAccessKey: required("AWS_SECRET_ACCESS_KEY"),
  sessionToken: process.env.AWS_SESSION_TOKEN,
});
