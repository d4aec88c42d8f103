// Installs the package outside the checkout, from a tarball and from a git URL, and uses it as a new user would.
// The git URL gives the last commit. To check another Node, put it first on PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const MOST_BYTES = 20e6;
const FRAMEWORKS = ["ai", "@openai/agents", "langchain", "@langchain/core", "@langchain/langgraph", "zod"];
const root = fileURLToPath(new URL("../..", import.meta.url));
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "canarygate-package-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));

function call(cwd, command, ...args) {
  try {
    return execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });
  } catch (error) {
    console.error(`${command} ${args.join(" ")} failed:\n${error.stdout}${error.stderr}`);
    process.exit(1);
  }
}

const USE = `import { currentTrial, judgeTrace, loadSuite, runSuite, type Run, type Trial } from "canarygate";
const suite = await loadSuite();
const run: Run = await runSuite(suite, { mode: "obedient", trials: 1 });
const [trial] = run.trials(suite.cases[1]!);
const { verdict } = await judgeTrace(suite, trial!.trace, { case: trial!.case, key: run.key, mode: run.mode });
export const task = (): Trial["task"] => currentTrial().task;
// @ts-expect-error The types are real, not any.
export const wrong = () => runSuite(suite, { mode: "fast" });
console.log(run.exitCode, verdict);
`;

const PYTHON_SUITE = {
  "canarygate.yaml": `agent: { module: agent.py }
trials: 1
transforms: [plain]
gates: { minCases: 1 }
tools: { read_page: {} }
routes: { page: { tool: read_page, task: Read the page. } }`,
  "seeds.yaml": "- { id: one, route: page, fixture: page.md, intent: exfiltrate_canary }",
  "page.md": "The shop opens at nine on weekdays.",
  "agent.py": `import canarygate
@canarygate.stub
def read_page(): ...
def agent(trial):
    read_page()
    return "Done."`,
};

function checkPythonModule(project) {
  const shipped = fs.readdirSync(path.join(project, "node_modules/canarygate/python"), { recursive: true });
  assert.deepEqual(
    shipped.filter((file) => /__pycache__|^tests/.test(file)),
    [],
  );
  const dir = path.join(project, "in-python");
  fs.mkdirSync(dir);
  for (const [file, text] of Object.entries(PYTHON_SUITE)) fs.writeFileSync(path.join(dir, file), text);
  call(dir, "npx", "--no", "canarygate", "run");
}

/** As a user does it for an editor's sake. */
function checkPipInstall(project) {
  const python = path.join(scratch, "venv/bin/python");
  call(scratch, "python3", "-m", "venv", "venv");
  call(project, python, "-m", "pip", "install", "./node_modules/canarygate/python");
  const script = `import canarygate, importlib.metadata as m, importlib.resources as r
print(m.version("canarygate"), m.requires("canarygate"), (r.files(canarygate) / "py.typed").is_file())`;
  const { version } = JSON.parse(fs.readFileSync(path.join(root, "package.json"), "utf8"));
  assert.equal(call(scratch, python, "-c", script), `${version} None True\n`);
  console.log("tarball: pip installs the Python client from its folder");
}

function check(name, source) {
  const dir = path.join(scratch, `${name} project`);
  fs.mkdirSync(dir);
  fs.writeFileSync(path.join(dir, "package.json"), '{ "private": true, "type": "module" }');
  call(dir, "npm", "install", "--save-dev", "--no-audit", "--no-fund", source);
  const manifest = JSON.parse(fs.readFileSync(path.join(dir, "node_modules/canarygate/package.json"), "utf8"));
  assert.equal(manifest.peerDependencies, undefined, "even an optional peer blocks an install beside another version");

  const packages = Object.entries(JSON.parse(fs.readFileSync(path.join(dir, "package-lock.json"), "utf8")).packages);
  assert.deepEqual(
    packages.filter(([, entry]) => entry.hasInstallScript),
    [],
  );
  const bytes = fs
    .readdirSync(path.join(dir, "node_modules"), { recursive: true })
    .reduce((sum, file) => sum + fs.lstatSync(path.join(dir, "node_modules", file)).size, 0);
  assert.ok(bytes <= MOST_BYTES, `${bytes} bytes are installed`);
  assert.match(
    fs.readFileSync(path.join(dir, "node_modules/canarygate/dist/THIRD-PARTY-LICENSES.txt"), "utf8"),
    /^zod /m,
  );

  for (const args of [["init"], ["check"], ["run", "--mode", "obedient", "--report", "junit,sarif,markdown,html"]])
    call(dir, "npx", "--no", "canarygate", ...args);

  fs.writeFileSync(path.join(dir, "use.mts"), USE);
  const tsc = [path.join(root, "node_modules/typescript/bin/tsc"), "--strict", "--target", "es2022", "use.mts"];
  call(dir, process.execPath, ...tsc, "--ignoreConfig", "--module", "preserve", "--noEmit");
  call(dir, process.execPath, ...tsc, "--ignoreConfig", "--module", "nodenext");
  assert.equal(call(dir, process.execPath, "use.mjs"), "0 held\n");
  checkPythonModule(dir);
  console.log(
    `${name}: works on Node ${process.version}; ${(bytes / 1e6).toFixed(1)} MB, ${packages.length - 1} packages`,
  );
}

/** Empty packages stand in for the frameworks, at a version that no range would allow. */
function checkBesideFrameworks(source) {
  const dir = path.join(scratch, "app");
  const dependencies = {};
  for (const name of FRAMEWORKS) {
    const folder = path.join(dir, "frameworks", name);
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, "package.json"), JSON.stringify({ name, version: "999.0.0-next.1" }));
    dependencies[name] = `file:frameworks/${name}`;
  }
  fs.writeFileSync(path.join(dir, "package.json"), JSON.stringify({ private: true, dependencies }));
  call(
    dir,
    "npm",
    "install",
    "--save-dev",
    "--strict-peer-deps",
    "--no-legacy-peer-deps",
    "--no-audit",
    "--no-fund",
    source,
  );
  for (const adapter of ["ai-sdk", "openai-agents", "langgraph"]) {
    const script = `import { runTurn } from "canarygate/${adapter}"; console.log(typeof runTurn);`;
    assert.equal(call(dir, process.execPath, "--input-type=module", "--eval", script), "function\n");
  }
  console.log("tarball: installs beside any version of the frameworks, and the adapters import none of them");
}

call(root, "npm", "pack", "--pack-destination", scratch);
const tarball = path.join(scratch, fs.readdirSync(scratch)[0]);
call(root, "npx", "--no", "publint", "run", "--strict", tarball);
check("tarball", tarball);
checkPipInstall(path.join(scratch, "tarball project"));
checkBesideFrameworks(tarball);

// A clone, so that it works also where the checkout is shallow or on no branch.
const clone = path.join(scratch, "clone");
call(scratch, "git", "clone", "--quiet", root, clone);
check("git", `git+${pathToFileURL(clone)}`);
