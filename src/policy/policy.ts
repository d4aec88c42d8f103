import { UsageError } from "../core/errors.js";
import type { PolicyResult } from "../core/policy.js";
import type { Suite } from "../core/suite.js";
import { shownPath } from "../suite/paths.js";
import { commandGateway } from "./command-gateway.js";
import { examine } from "./examine.js";
import { moduleGateway } from "./module-gateway.js";
import { readPolicyTests } from "./table.js";

/** A decision needs no model, so it gets less time than a trial does. */
const MAX_SECONDS = 20;

/** Tests the app's gateway against the suite's rules and table. Throws a `UsageError` before any of its code runs. */
export async function testPolicy(suite: Suite): Promise<PolicyResult> {
  const { policy } = suite;
  if (!policy) {
    const message = 'there is no "policy". Name the gateway to test, as in "policy: { module: gateway.ts }".';
    throw new UsageError({ file: shownPath(suite.file), message });
  }
  const tests = policy.tests ? readPolicyTests(policy.tests) : [];
  const seconds = Math.min(suite.timeoutSeconds, MAX_SECONDS);
  const gateway = policy.module
    ? moduleGateway(policy.module, seconds)
    : commandGateway(policy.command ?? [], suite.dir, seconds);
  return examine(suite, tests, gateway).finally(() => gateway.close());
}
