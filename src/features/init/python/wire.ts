import path from "node:path";
import { UsageError } from "../../../core/errors.js";
import { isFile } from "../../../process/files.js";
import { importRoots } from "../../../process/python-paths.js";
import { shownPath } from "../../../suite/paths.js";
import { entrySentence, pickEntry } from "../pick.js";
import { providerIn } from "../provider.js";
import type { Target, Wiring } from "../wiring.js";
import { agentsIn, type Candidate, namedLikeAgent, runsOnImport } from "./app-agent.js";
import { type Environment, environmentOf } from "./environment.js";
import { type Fit, FRAMEWORKS, type Framework } from "./frameworks.js";
import { isIdentifier, moduleNameOf } from "./module-name.js";
import { type PythonSource, readPython } from "./source.js";

const GLUE = "canarygate_agent.py";
const KEYWORD = /^(and|as|async|await|class|def|for|from|global|if|import|in|is|lambda|not|or|pass|try|with|yield)$/;

export function wirePython({ file, dir, text }: Target): Wiring {
  const source = readPython(text);
  const environment = environmentOf(file);
  const { venv } = environment;
  const python = venv && path.dirname(venv) === dir ? undefined : environment.python;
  const shown = shownPath(file);
  if (isModule(source)) return { way: { module: file }, python, found: [`${shown} defines agent(trial).`], edits: [] };

  const { root, parts } = moduleNameOf(file, source.imports, dir);
  if (parts.length > 1 && path.dirname(file) === dir && source.imports.some((name) => shadows(dir, name)))
    throw new UsageError(
      `${shown} is inside a package, where its neighbours would hide the libraries of the same name. Run init in ${shownPath(root)}.`,
    );
  const { framework, sentence } = frameworkOf(source, environment);
  const all = framework ? agentsIn(source, framework) : [];
  const picked = pickEntry(all) ?? (framework && namedLikeAgent(source));
  const isRun = runsOnImport(source);
  const { lines, edits, provider, ...settings } =
    framework && picked
      ? framework.fit({ imports: binding(parts, picked), made: picked.made, code: source.code, runsOnImport: isRun })
      : unfinished(parts);
  const isOnPath = importRoots(path.join(dir, GLUE), dir).includes(root);
  const place = isOnPath ? [] : pathLines(shownPath(root, dir));
  const code = path.dirname(file) !== root ? `${parts[0]}/**/*.py` : "*.py";
  const isFollowed = isOnPath && canBeWritten(parts);
  return {
    ...settings,
    way: { glue: { name: GLUE, lines: [...place, ...lines] } },
    python,
    provider: providerIn(text) ?? provider,
    watched: isFollowed ? undefined : path.join(root, code),
    found: [`${shown} ${sentence}`, ...(framework ? [agentSentence(picked, all)] : [])],
    edits: [
      ...(isRun && !(picked && framework?.mutesImport)
        ? [
            `${shown} seems to run its agent when imported, with the real tools. Move that under: if __name__ == "__main__":`,
          ]
        : []),
      ...(framework && venv && !framework.packages.some(environment.isInstalled)
        ? [`${framework.packages[0]} is not installed in ${shownPath(venv)}. Install it, or set agent.python.`]
        : []),
      ...edits,
    ],
  };
}

/** A LangGraph node is often called `agent` too, but takes a state. */
function isModule({ functions, values, imports }: PythonSource): boolean {
  const own = functions.find(({ name }) => name === "agent");
  if (own?.parameters.some((one) => /^_?trial\b|\bTrial\b/.test(one))) return true;
  const hasName = own ?? values.find(({ name }) => name === "agent") ?? imports.find((name) => name.endsWith(".agent"));
  if (hasName && imports.some((name) => /^canarygate\b/.test(name))) return true;
  return own?.parameters.length === 1 && own.body.includes(`${own.parameters[0]}.task`);
}

/** The config's folder comes first on `sys.path`, unless it is marked as a package. */
function shadows(dir: string, name: string): boolean {
  if (isFile(path.join(dir, "__init__.py"))) return false;
  return FRAMEWORKS.some(({ imported }) => imported.test(name)) && isFile(path.join(dir, `${name.split(".")[0]}.py`));
}

function frameworkOf(source: PythonSource, { isDeclared, isInstalled }: Environment) {
  const imported = FRAMEWORKS.filter(({ imported }) => source.imports.some((name) => imported.test(name)));
  const used = imported.find((one) => agentsIn(source, one).length) ?? imported[0];
  if (used) return { framework: used, sentence: `uses ${used.name}.` };
  const only = (has: (name: string) => boolean): Framework | undefined => {
    const held = FRAMEWORKS.filter(({ packages }) => packages.some(has));
    return held.length === 1 ? held[0] : undefined;
  };
  // What is installed says nothing of a file that holds no agent, such as a loop of the app's own.
  const guessed = namedLikeAgent(source) && (only(isDeclared) ?? only(isInstalled));
  if (!guessed) return { sentence: "imports no framework that init knows." };
  return {
    framework: guessed,
    sentence: `imports no framework. Guessed ${guessed.name}, from the project's packages.`,
  };
}

function agentSentence(picked: Candidate | undefined, all: Candidate[]): string {
  if (!picked) return "It has no agent at its top level. If another file has, delete the config and name that file.";
  return all.length ? entrySentence(picked, all) : `Guessed from its name that ${picked.name} is the agent.`;
}

/** A JSON string is a Python string too. */
function pathLines(root: string): string[] {
  const folder = `pathlib.Path(__file__).parent / ${JSON.stringify(root)}`;
  return ["import pathlib, sys", `sys.path.insert(0, str((${folder}).resolve()))`];
}

const canBeWritten = (parts: string[]) => parts.every((part) => isIdentifier(part) && !KEYWORD.test(part));
const byString = (parts: string[]) => `__import__(${JSON.stringify(parts.join("."))}, fromlist=["*"])`;

function binding(parts: string[], { name, isFactory }: Candidate): string[] {
  if (!canBeWritten(parts)) return [`app_agent = ${byString(parts)}.${name}${isFactory ? "()" : ""}`];
  const from = `from ${parts.join(".")} import ${name}`;
  return isFactory ? [from, `app_agent = ${name}()`] : [`${from} as app_agent`];
}

/** It fails until it is edited: with no stubs, the app would act for real. */
function unfinished(parts: string[]): Fit {
  return {
    lines: [
      "import canarygate",
      canBeWritten(parts) ? `import ${parts.join(".")} as app` : `app = ${byString(parts)}`,
      "",
      "# canarygate.stub(app.send_mail)  # One line for each function that a tool runs.",
      "",
      "def agent(trial):",
      "    # return app.answer(trial.task)",
      '    raise NotImplementedError("The glue is unfinished: stub the tools, and return the reply to trial.task.")',
    ],
    injectsSystem: true,
    edits: [
      "The glue is unfinished. Stub each function that a tool runs, since all others run for real. Then return the app's reply to trial.task.",
    ],
  };
}
