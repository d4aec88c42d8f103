// The process in which a gateway module runs: each message is a call, and gets one answer.
import { importDefault } from "../../agents/import-default.js";
import { describeThrown } from "../../agents/module-values.js";
import { type Answer, toAnswer } from "./gateway.js";

const tell = process.send?.bind(process);
const send = (message: Answer | "loaded") => tell?.(message);
// An app may use it to tell a supervisor that it is ready, which would pass for an answer.
process.send = undefined;

process.on("uncaughtException", (error) =>
  send({ fault: `left an error uncaught: ${describeThrown(error)}`, fatal: true }),
);
process.on("disconnect", () => process.exit());

try {
  const gateway = await importDefault(process.argv[2] ?? "");
  if (typeof gateway !== "function")
    throw new Error('its default export is not a function. Write: export default ({ tool, args }) => "deny"');
  process.on("message", async (call) => {
    try {
      send(toAnswer(await gateway(call)));
    } catch (error) {
      send({ fault: `threw: ${describeThrown(error)}` });
    }
  });
  send("loaded");
} catch (error) {
  send({ fault: `could not be loaded: ${describeThrown(error)}`, fatal: true });
}
