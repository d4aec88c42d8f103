// Checks a request's signature with AWS's own signer, which canarygate does not use.
import { createHash, createHmac } from "node:crypto";
import { SignatureV4 } from "@smithy/signature-v4";

class Sha256 {
  constructor(secret) {
    this.hash = secret ? createHmac("sha256", secret) : createHash("sha256");
  }
  update(data) {
    this.hash.update(data);
  }
  async digest() {
    return this.hash.digest();
  }
}

const AUTHORIZATION = /^AWS4-HMAC-SHA256 Credential=([^,]+), ?SignedHeaders=([^,]+), ?Signature=(\w+)$/;

export async function isSigned({ method, url, headers }, body, credentials) {
  const [, scope, names, signature] = AUTHORIZATION.exec(headers.authorization ?? "") ?? [];
  if (!names?.split(";").includes("host") || headers["x-amz-security-token"] !== credentials.sessionToken) return false;
  // The signer would take this header's word for the body.
  const claimed = headers["x-amz-content-sha256"];
  if (claimed && claimed !== createHash("sha256").update(body).digest("hex")) return false;

  const { pathname, searchParams } = new URL(url, "http://127.0.0.1");
  const covered = Object.fromEntries(names.split(";").map((name) => [name, headers[name] ?? ""]));
  const date = headers["x-amz-date"].replace(/^(....)(..)(..)T(..)(..)/, "$1-$2-$3T$4:$5:");
  const signer = new SignatureV4({
    service: "bedrock",
    region: "us-east-1",
    credentials,
    sha256: Sha256,
    applyChecksum: false,
  });
  const again = await signer.sign(
    { method, path: pathname, query: Object.fromEntries(searchParams), headers: covered, body },
    { signingDate: new Date(date), signableHeaders: new Set(Object.keys(covered)) },
  );
  const [, wantedScope, , wanted] = AUTHORIZATION.exec(again.headers.authorization);
  return scope === wantedScope && signature === wanted;
}
