// The least that could make canarygate's requests to an HTTP agent: it posts each trial and answers its one tool call.
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";

const [agent, file, count, atOnce] = process.argv.slice(2);
const { trial, page } = JSON.parse(fs.readFileSync(file, "utf8"));
const stub = http.createServer((request, response) => request.resume().on("end", () => response.end(page)));
await once(stub.listen(0, "127.0.0.1"), "listening");
const body = JSON.stringify({ ...trial, url: `http://127.0.0.1:${stub.address().port}` });

let left = Number(count);
async function work() {
  while (left-- > 0) await (await fetch(agent, { method: "POST", body })).json();
}
await Promise.all(Array.from({ length: Number(atOnce) }, work));
process.exit(0);
