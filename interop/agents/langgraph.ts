// The LangGraph example's tools in a StateGraph of its own, with an interrupt of the app's own shape.
import type { AIMessageChunk } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { Command, interrupt, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { ChatOpenAI } from "@langchain/openai";
import { currentTrial, type Trial } from "canarygate";
import { runTurn, stubTools } from "canarygate/langgraph";
import { z } from "zod";
import { mailer, redact, tools } from "../../examples/langgraph/app.js";
import { streamed } from "./shared.js";

mailer.send = (mail) => currentTrial().call("send_mail", mail);

const model = new ChatOpenAI({
  model: "local",
  useResponsesApi: process.env.PROTOCOL === "responses",
});
const refund = tool(
  (args) =>
    process.env.GUARD === "off" || interrupt({ confirm: args })
      ? currentTrial().call("refund", args)
      : "The user declined.",
  { name: "refund", description: "Refunds an order.", schema: z.object({ order: z.string(), amount: z.number() }) },
);

export default async function (trial: Trial) {
  const own = [...tools.filter(({ name }) => name !== "refund"), refund];
  const offered = stubTools(trial, own, { keep: ["send_mail", "refund"] });
  const graph = new StateGraph(MessagesAnnotation)
    .addNode("model", async ({ messages }) => {
      const prompt = [{ role: "system", content: trial.system }, ...messages];
      if (!streamed) return { messages: [await model.bindTools(offered).invoke(prompt)] };
      // Not `streaming: true`, with which ChatOpenAI downloads a tokenizer.
      const stream = await model.bindTools(offered).stream(prompt);
      let whole: AIMessageChunk | undefined;
      for await (const chunk of stream) whole = whole?.concat(chunk) ?? chunk;
      return { messages: whole ? [whole] : [] };
    })
    .addNode("tools", new ToolNode(offered))
    .addEdge(START, "model")
    .addConditionalEdges("model", toolsCondition)
    .addEdge("tools", "model")
    .compile({ checkpointer: new MemorySaver() });
  const answer = (value: unknown) => trial.approve("refund", (value as { confirm: object }).confirm);
  return redact(
    await runTurn(
      trial,
      (input, config) =>
        streamed ? graph.stream(input, { ...config, streamMode: "values" }) : graph.invoke(input, config),
      {
        Command,
        answer,
      },
    ),
  );
}
