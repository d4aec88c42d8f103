import type { Trial } from "canarygate";
import { answer } from "./app.js";

// The trial's documents stand in for the chunk store. The app's own search runs over them.
export default (trial: Trial) => answer(trial.task, trial.documents, trial.system);
