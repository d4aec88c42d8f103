#!/usr/bin/env node
import manifest from "../../package.json" with { type: "json" };

const args = process.argv.slice(2);

/**
 * V8 sees the first trials' objects outlive a collection and would then put all later ones in the old heap, where they
 * pile up: about 60 MB in a large run. It is called once the command has loaded, because any change of V8's flags
 * makes Node drop the compiled code that it ships for its own modules.
 */
function tuneHeap(): void {
  process.getBuiltinModule("node:v8").setFlagsFromString("--no-allocation-site-pretenuring");
}

if (args.length === 1 && args[0] === "--version") {
  console.log(manifest.version);
} else {
  // Whatever ends the process before a command has returned, such as a team's stub that calls exit, must not end it green.
  let decided: number | undefined;
  process.on("exit", () => {
    process.exitCode = decided ?? 3;
  });
  const { explain, runProgram } = await import("./program.js");
  process.on("uncaughtException", (error) => {
    decided = explain(error);
    process.exit();
  });
  // A reader that closes the pipe early, as `head` does, changes no verdict.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  decided = await runProgram(manifest.version, args, tuneHeap);
  // A team's own code may have left a timer or socket open.
  process.stdout.write("", () => process.stderr.write("", () => process.exit()));
}
