// Runs the built program once for each message, so that many small commands share one start of Node.
import fs from "node:fs";

const dist = new URL("../../dist/", import.meta.url);
const { runProgram } = await import(
  new URL(
    fs.readdirSync(dist).find((name) => /^program-.{8}\.js$/.test(name)),
    dist,
  )
);
const { version } = JSON.parse(fs.readFileSync(new URL("../package.json", dist), "utf8"));

let seen = { stdout: "", stderr: "" };
for (const name of Object.keys(seen))
  process[name].write = (chunk) => {
    seen[name] += Buffer.from(chunk).toString();
    return true;
  };

process.on("disconnect", () => process.exit());
process.on("message", async ({ dir, args, env }) => {
  seen = { stdout: "", stderr: "" };
  process.chdir(dir);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  const code = await runProgram(version, args);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.removeAllListeners(signal);
  process.send({ code, ...seen, output: seen.stdout + seen.stderr });
});
