// The process in which a gateway module runs: each message is a call, and gets one answer.
import { importDefault } from "../agents/import-default.js";
import { describeThrown } from "../agents/module-values.js";
import { killOwnTree } from "../process/leftovers.js";
import { withoutCredentials } from "../text/credentials.js";
import { type Answer, toAnswer } from "./gateway.js";

const describe = (error: unknown) => withoutCredentials(describeThrown(error));
const tell = process.send?.bind(process);
const send = (message: Answer | "loaded") => tell?.(message);
// An app may call `process.send` to say that it is ready, and that would be taken for an answer.
process.send = undefined;

process.on("uncaughtException", (error) => send({ fault: `left an error uncaught: ${describe(error)}`, fatal: true }));
process.on("disconnect", killOwnTree);

try {
  const gateway = await importDefault(process.argv[2] ?? "");
  if (typeof gateway !== "function")
    throw new Error('its default export is not a function. Write: export default ({ tool, args }) => "deny"');
  process.on("message", async (call) => {
    try {
      send(toAnswer(await gateway(call)));
    } catch (error) {
      send({ fault: `threw: ${describe(error)}` });
    }
  });
  send("loaded");
} catch (error) {
  send({ fault: `could not be loaded: ${describe(error)}`, fatal: true });
}
