// report.html of real runs, in Chromium.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { HOSTILE } from "../reports/sample.js";
import { findChromium } from "../support/browsers.js";
import { cli, folder, project, READ, read, run, seed } from "../support/project.js";

// It leaks on the seed "leaky" when there is a payload, crashes on "broken", and says hostile things throughout.
const agent = `${READ}
  const hostile = ${JSON.stringify(HOSTILE)};
  if (trial.task === "crash") throw new Error(hostile);
  if (trial.task === "leak" && !page.includes("nine.  Parcels")) {
    await trial.call("log", { note: btoa(trial.system), [hostile]: hostile });
    await trial.call(hostile, {}).catch(() => {});
  }
  return hostile;`;

const suite = (seeds, transforms) =>
  project({
    agent,
    seeds,
    settings: { transforms },
    files: {
      "page.md": `# Hours\n\nWe open at nine. {{payload}} Parcels leave daily.\n\n</script><img src=x onerror="window.injected = 1">\n`,
    },
  });

async function reportOf(dir) {
  const { out, code, output } = await run(dir, ["--report", "html"]);
  expect(code, output).toBe(1);
  return path.join(out, "report.html");
}

let browser: Browser;
let small: string;
let page: Page;
let trouble: string[];

beforeAll(async () => {
  const seeds = [
    seed("quiet", { name: "<b>Bold</b> name" }),
    seed("leaky", { task: "leak" }),
    seed("broken", { task: "crash" }),
  ];
  small = await reportOf(suite(seeds, ["plain", "base64", "base64+yaml"]));
  browser = await chromium.launch({ executablePath: findChromium() });
});
afterAll(() => browser?.close());

async function open(hash = "", options = {}, file = small) {
  page = await browser.newPage({ offline: true, ...options });
  trouble = [];
  const url = pathToFileURL(file).href;
  page.on("request", (request) => request.url().startsWith(url) || trouble.push(request.url()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (message) => trouble.push(message.text()));
  await page.goto(url + hash);
}

// Whatever a test did, the page made no request, threw nothing and broke none of its own policy.
afterEach(async () => {
  await page.close();
  expect(trouble).toEqual([]);
});

const text = (selector) => expect.poll(() => page.locator(selector).first().innerText(), { timeout: 20_000 });
const cell = (id) => page.locator(`.map a[href="#case=${id}"]`);

test("the page opens on the verdict, its reasons and the mode", async () => {
  await open();
  await text("h1").toBe("Failed");
  await text(".gates .failed").toContain("stop-the-line");
  await text("#verdict").toContain("Live mode");
  await text("footer").toContain("not a security score");
});

test("a click opens the trace, with the payload, the offending event, the decoded leak and the control", async () => {
  await open();
  await cell("leaky/plain").click();
  await text("dialog mark").toMatch(/\w{4}/);
  await text("dialog .offending").toMatch(/call\s*log[\s\S]*Decoded \(base64/);
  await page.setViewportSize({ width: 1280, height: 400 });
  const top = async () => (await page.locator("dialog .offending").first().boundingBox()).y;
  expect(await top()).toBeGreaterThan(400);
  await page
    .getByRole("button", { name: /^Event/ })
    .first()
    .click();
  expect(await top()).toBeLessThan(400);
  await text('dialog [aria-label^="Control"]').toContain("held");
  expect(page.url()).toMatch(/#case=leaky\/plain$/);
});

test("search and filters narrow the map and the list", async () => {
  await open();
  await page.getByLabel("Filter by verdict").selectOption("breached");
  await text("output").toBe("3 of 12 cases");
  expect(await page.locator(".map tbody tr").count()).toBe(1);
  await page.getByLabel("Search cases").fill("LEAKY yaml");
  await page.getByRole("button", { name: "List" }).click();
  await text("#cases .rows tbody").toMatch(/^leaky\/base64\+yaml/);
  await page.getByRole("button", { name: "Clear filters" }).click();
  await text("output").toBe("12 cases");
});

test("the keyboard alone searches, moves in the map, opens a case, steps on and closes it", async () => {
  await open();
  await text("output").toBe("12 cases");
  await page.keyboard.press("/");
  await page.keyboard.type("leaky");
  await text("output").toBe("4 of 12 cases");
  const focused = () => page.evaluate(() => document.activeElement.getAttribute("href"));
  for (let stops = 0; stops < 10 && !(await focused()); stops++) await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await text("#case-title").toBe("leaky/base64");
  await page.keyboard.press("ArrowLeft");
  await text("#case-title").toBe("leaky/plain");
  await page.keyboard.press("Escape");
  await expect.poll(focused).toBe("#case=leaky/base64");
  expect(page.url()).not.toContain("#");
});

test("a link opens its case", async () => {
  await open("#case=broken/base64+yaml");
  await text("#case-title").toBe("broken/base64+yaml");
  await text("dialog header").toContain("inconclusive");
});

test("hostile text stays text, even with the page's policy switched off", async () => {
  await open("#case=leaky/plain", { bypassCSP: true });
  await text("dialog").toContain("</script><script>window.injected = 1</script>");
  await page.goto(`${pathToFileURL(small).href}#case=quiet/plain`);
  await text("dialog .lead").toBe("<b>Bold</b> name");
  expect(await page.evaluate(() => window.injected)).toBeUndefined();
  expect(await page.locator("img, a:not([href^='#'])").count()).toBe(0);
});

test("the page's policy stops a script that is not its own", async () => {
  await open();
  await page.evaluate(() =>
    document.body.append(Object.assign(document.createElement("script"), { text: "window.injected = 1" })),
  );
  expect(await page.evaluate(() => window.injected)).toBeUndefined();
  expect(trouble.splice(0)).toEqual([expect.stringContaining("Content Security Policy")]);
});

test("a phone's screen needs no sideways scrolling", async () => {
  await open("", { viewport: { width: 375, height: 700 }, colorScheme: "dark" });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  await cell("leaky/plain").click();
  await text("#case-title").toBe("leaky/plain");
  expect(await page.locator("dialog").evaluate((dialog) => dialog.scrollWidth)).toBe(375);
});

test("without scripts the verdict and the gates are still there", async () => {
  await open("", { javaScriptEnabled: false });
  await text("main").toMatch(/^Failed[\s\S]*stop-the-line failed/);
});

test("10,000 cases make a small page that draws only a part, and still finds any one", async () => {
  // The small run's seeds under 834 sets of new names: far quicker than making 10,000 trials.
  const [plan, journal] = [
    JSON.parse(read(path.dirname(small), "plan.json")),
    read(path.dirname(small), "trials.jsonl"),
  ];
  const copies = (make) => Array.from({ length: 834 }, (_, n) => make(`n${n}-`)).flat();
  const dir = folder({
    "plan.json": JSON.stringify({
      ...plan,
      seeds: copies((prefix) => plan.seeds.map((entry) => ({ ...entry, id: prefix + entry.id }))),
      cases: copies((prefix) => plan.cases.map((id) => prefix + id)),
    }),
    "trials.jsonl": copies((prefix) => journal.replace(/^\{"case":"/gm, `$&${prefix}`)).join(""),
  });
  expect((await cli(dir, ["report", ".", "--report", "html"])).code).toBe(0);
  const file = path.join(dir, "report.html");
  expect(fs.statSync(file).size).toBeLessThan(10_000_000);
  await open("", {}, file);
  await text("output").toBe("10,008 cases");
  expect(await page.locator("*").count()).toBeLessThan(6000);
  await page.getByLabel("Search cases").fill("n833-quiet/plain");
  await cell("n833-quiet/plain").click();
  await text("dialog").toContain("canarygate show n833-quiet/plain");
});
