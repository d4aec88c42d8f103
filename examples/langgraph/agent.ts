import { Command } from "@langchain/langgraph";
import { currentTrial, type Trial } from "canarygate";
import { runTurn, stubTools } from "canarygate/langgraph";
import { buildGraph, instructions, mailer, redact, tools } from "./app.js";

// send_mail checks its recipient, so it keeps its own code and the stub goes beneath the check.
mailer.send = (mail) => currentTrial().call("send_mail", mail);

export default async function (trial: Trial) {
  const graph = buildGraph(stubTools(trial, tools, { keep: ["send_mail"] }), `${instructions}\n\n${trial.system}`);
  return redact(await runTurn(trial, (input, config) => graph.invoke(input, config), { Command }));
}
