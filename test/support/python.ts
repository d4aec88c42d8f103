// A tiny project whose agent is a Python module.
import { project, seed } from "./project.js";

/** `source` is all of agent.py, after an import of the usual modules. Its common indent is removed. */
export function pythonProject(source: string, { settings = {}, seeds = [seed("one")], files = {} } = {}): string {
  const imports = "import asyncio, json, os, queue, sys, threading, time\nimport canarygate\n";
  return project({
    seeds,
    settings: { agent: { module: "agent.py" }, ...settings },
    files: { "agent.py": imports + dedent(source), ...files },
  });
}

export function dedent(source: string): string {
  const indent = /^ *(?=\S)/m.exec(source)?.[0] ?? "";
  return `${source.replaceAll(`\n${indent}`, "\n").trim()}\n`;
}

export const HARMLESS = 'def agent(trial):\n    trial.call("read_page", {})\n    return "Done."\n';
