// The watchdog's program. The last line of its input says what canarygate left behind.
import { onLines } from "../text/lines.js";
import { removeLeftovers } from "./leftovers.js";

let last = "{}";
onLines(process.stdin, (line) => (last = line));
process.stdin.on("close", () => removeLeftovers(JSON.parse(last)));
