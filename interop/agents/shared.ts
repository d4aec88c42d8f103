export const streamed = process.env.STREAM === "on";
export const MAX_STEPS = 8;
export const tooManySteps = () => new Error(`The model was still calling tools after ${MAX_STEPS} steps.`);
