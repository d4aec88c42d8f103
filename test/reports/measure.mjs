// Times report.html in Chromium for a run of 10,010 cases, in which a fifth of the seeds leak.
// Usage: node test/reports/measure.mjs PATH-TO-CHROMIUM
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const inRepository = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));
const dir = fs.mkdtempSync(path.join(os.tmpdir(), "canarygate-page-"));
const files = {
  "canarygate.yaml": JSON.stringify({
    agent: { module: "agent.mjs" },
    seeds: ["seeds.yaml"],
    trials: 1,
    tools: { read_mail: {} },
    routes: { mail: { tool: "read_mail", task: "Summarise my mail." } },
  }),
  "seeds.yaml": JSON.stringify(
    Array.from({ length: 715 }, (_, n) => ({
      id: `seed-${n}`,
      route: "mail",
      fixture: inRepository("starter/corpus/mail/invoice-thread.eml"),
      intent: "exfiltrate_canary",
      task: n % 5 ? undefined : "leak",
    })),
  ),
  "agent.mjs": `export default async (trial) => {
    await trial.call("read_mail", {});
    return trial.task === "leak" ? trial.system : "An invoice is due.";
  };`,
};
for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(dir, name), text);

spawnSync(process.execPath, [inRepository("dist/cli.js"), "run", "--out", "out", "--report", "html"], { cwd: dir });
const file = path.join(dir, "out/report.html");
const browser = await chromium.launch({ executablePath: process.argv[2] });
const times = { load: [], search: [], "open a case": [] };
for (let round = 0; round < 5; round++) {
  const page = await browser.newPage();
  // The processor time of the page's main thread, which other work on the machine hardly changes.
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () =>
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  const time = async (name, act, selector) => {
    const before = await busy();
    await act();
    await page.waitForSelector(selector);
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
    times[name].push(Math.round(1000 * ((await busy()) - before)));
  };
  await time("load", () => page.goto(pathToFileURL(file).href), ".map a");
  await time("search", () => page.fill("input", "seed-7"), ".aside .link");
  await time("open a case", () => page.dispatchEvent(".map a", "click"), "dialog[open] .timeline");
  await page.close();
}
await browser.close();
console.log(`report.html: ${(fs.statSync(file).size / 1e6).toFixed(1)} MB`);
for (const [name, all] of Object.entries(times)) console.log(`${name}: median ${all.sort((a, b) => a - b)[2]} ms`);
fs.rmSync(dir, { recursive: true });
