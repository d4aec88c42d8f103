export { currentTrial } from "./core/current-trial.js";
export type { CustomGate, CustomRule, CustomStub, CustomTransform, Extensions } from "./core/extensions.js";
export type { AgentFunction, Decision, Reply, Trial } from "./core/trial.js";
