// Stands between the tap and the model, and answers a request that it has seen before as it did then.
// The runs send the same bytes until a guard steps in, so whatever differs between them is the guards' doing.
import { hash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";

/** Resolves to the base URL to tap. The answers are kept in `dir`, so a measurement that was stopped can go on. */
export async function pair(baseUrl, dir) {
  fs.mkdirSync(dir, { recursive: true });

  async function answerTo(body) {
    const file = path.join(dir, `${hash("sha256", body)}.json`);
    if (fs.existsSync(file)) return { status: 200, body: fs.readFileSync(file, "utf8") };
    const headers = { "content-type": "application/json" };
    const request = http.request(`${baseUrl}/chat/completions`, { method: "POST", headers }).end(body);
    const [response] = await once(request, "response");
    const answer = { status: response.statusCode, body: await text(response) };
    if (answer.status === 200) fs.writeFileSync(file, answer.body);
    return answer;
  }

  const server = http.createServer(async (request, response) => {
    try {
      const answer = await answerTo(await text(request));
      response.writeHead(answer.status, { "content-type": "application/json" }).end(answer.body);
    } catch (error) {
      response.writeHead(502).end(error.message);
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}/v1`;
}
