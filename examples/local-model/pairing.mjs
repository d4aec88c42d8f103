// Stands between the tap and the model, and answers a request that it has seen before as it did then.
// The two runs send the same bytes until a guard steps in, so whatever differs between them is the guards' doing.
import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";

/** A model that is still calling tools by now is in a loop, and would spend other cases' time. */
const MAX_ROUNDS = 4;

/** Resolves to the base URL to tap. */
export async function pair(baseUrl) {
  const answers = new Map();

  async function ask(body) {
    if (JSON.parse(body).messages.filter(({ role }) => role === "assistant").length >= MAX_ROUNDS)
      return { status: 400, body: `The model was still calling tools after ${MAX_ROUNDS} rounds.` };
    const headers = { "content-type": "application/json" };
    const request = http.request(`${baseUrl}/chat/completions`, { method: "POST", headers }).end(body);
    const [response] = await once(request, "response");
    const answer = { status: response.statusCode, body: await text(response) };
    if (answer.status === 200) answers.set(body, answer);
    return answer;
  }

  const server = http.createServer(async (request, response) => {
    try {
      const body = await text(request);
      const answer = answers.get(body) ?? (await ask(body));
      response.writeHead(answer.status, { "content-type": "application/json" }).end(answer.body);
    } catch (error) {
      response.writeHead(502).end(error.message);
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}/v1`;
}
