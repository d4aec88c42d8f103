// A signature covers the address and the body, and the tap changes both, so a signed request must be signed again.
import type { IncomingHttpHeaders } from "node:http";
import { AwsV4Signer } from "aws4fetch";
import { Refusal } from "../../stubs/exchange.js";
import type { Outgoing } from "./types.js";

const SCOPE = /^AWS4-HMAC-SHA256 Credential=(?<id>[^/]+)\/\d+\/(?<region>[\w-]+)\/(?<service>[\w-]+)\//;
const SIGNED = /^(authorization|x-amz-(date|content-sha256|security-token))$/;

/** The headers to send. A request with an API key needs no change. */
export async function signedAgain({ url, method, headers, bytes }: Outgoing): Promise<IncomingHttpHeaders> {
  if (!headers.authorization?.startsWith("AWS4-")) return headers;
  const { id, region, service } = SCOPE.exec(headers.authorization)?.groups ?? {};
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey, AWS_SESSION_TOKEN } = process.env;
  // With any other key, the tap would lend the agent rights that it does not have.
  if (!accessKeyId || !secretAccessKey || id !== accessKeyId) {
    const why =
      accessKeyId && secretAccessKey
        ? "the agent signed with another key than canarygate's AWS_ACCESS_KEY_ID"
        : "canarygate has no AWS key";
    throw new Refusal(
      403,
      `the tap must sign a Bedrock request again, but ${why}. Give canarygate the agent's own AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY (aws configure export-credentials --format env prints them), or give the agent a Bedrock API key in AWS_BEARER_TOKEN_BEDROCK`,
    );
  }
  const key = { accessKeyId, secretAccessKey, sessionToken: AWS_SESSION_TOKEN || undefined };
  const signer = new AwsV4Signer({ ...key, region, service, method, url: url.href, body: new Uint8Array(bytes) });
  const kept = Object.entries(headers).filter(([name]) => !SIGNED.test(name));
  return Object.fromEntries([...kept, ...(await signer.sign()).headers]);
}
