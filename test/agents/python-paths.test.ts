// Which interpreter runs a Python module, and which files count as its code.
import path from "node:path";
import { expect, test } from "vitest";
import { findPython } from "../../src/process/python-paths.js";
import { agentFiles } from "../../src/run/agent-code/files.js";
import { folder } from "../support/project.js";

const venv = (name) => ({ [`${name}/bin/python`]: "" });

test("a named interpreter wins, then the active environment, the nearest one, Conda's and python3", () => {
  const dir = folder({ ".git/HEAD": "", ...venv(".venv"), ...venv("app/venv"), ...venv("active"), ...venv("conda") });
  const find = (file, env = {}, named) => findPython(path.join(dir, file), path.join(dir, "checks"), env, named);
  const python = (name) => path.join(dir, name, "bin/python");
  const [VIRTUAL_ENV, CONDA_PREFIX] = [path.join(dir, "active"), path.join(dir, "conda")];
  expect(find("app/agent.py", { VIRTUAL_ENV }, "python3.12")).toBe("python3.12");
  expect(find("app/agent.py", { VIRTUAL_ENV }, "../conda/bin/python")).toBe(python("conda"));
  expect(find("app/agent.py", { VIRTUAL_ENV }, "../conda")).toBe(python("conda"));
  expect(find("app/agent.py", { VIRTUAL_ENV })).toBe(python("active"));
  expect(find("app/agent.py", { CONDA_PREFIX })).toBe(python("app/venv"));
  expect(find("checks/agent.py")).toBe(python(".venv"));
  const inner = path.join(folder({ ...venv(".venv"), "repo/.git/HEAD": "" }), "repo");
  expect(findPython(path.join(inner, "agent.py"), inner, { CONDA_PREFIX })).toBe(python("conda"));
  expect(findPython(path.join(inner, "agent.py"), inner, {})).toBe("python3");
});

test("a Python module's code is all of the project that it imports, from wherever it does so", () => {
  const used = {
    "checks/__init__.py": "",
    "checks/agent.py": 'import sys\nsys.path.insert(0, str(ROOT / "backend"))\nfrom desk.app import run\nimport api',
    "src/desk/__init__.py": "",
    "src/desk/app.py": "from . import guard",
    "src/desk/guard.py": "",
    "backend/api.py": "",
    "uv.lock": "",
  };
  const dir = folder({ ...used, "pyproject.toml": "", "src/desk/unused.py": "" });
  const agent = { kind: "module", path: path.join(dir, "checks/agent.py") };
  const { files, isWhole } = agentFiles({ agent, dir: path.join(dir, "checks") });
  expect([isWhole, files.map((file) => path.relative(dir, file)).sort()]).toEqual([true, Object.keys(used).sort()]);
});
