import path from "node:path";
import { isObject, own } from "../core/json.js";
import { PROVIDER_NAMES } from "../core/providers.js";
import { type ArgRule, type Stub, TRANSFORMS } from "../core/suite.js";
import { withAllowedLinks } from "../core/tool-rules.js";
import { USER_VOICE_TRANSFORMS } from "../core/user-voice.js";
import { argumentBreaks, ruleProblems } from "../judge/arguments.js";
import { isFile } from "../process/files.js";
import { didYouMean } from "../text/nearest.js";
import { checkAgent } from "./check-agent.js";
import { argumentProblems } from "./check-argument-rule.js";
import { checkEvasions } from "./check-evasions.js";
import { checkMarkers } from "./check-markers.js";
import { checkObedient } from "./check-obedient.js";
import { checkSeal } from "./check-seal.js";
import { checkWorkspace } from "./check-workspace.js";
import type { Config } from "./config-schema.js";
import type { KeyPath } from "./issues.js";
import { expand, missingFile, resolveFrom } from "./paths.js";
import type { YamlFile } from "./yaml-file.js";

/** Checks what a schema cannot: that names refer to something, and that settings agree. */
export function checkConfig(file: YamlFile, config: Config): void {
  checkTools(file, config);
  checkAgent(file, config);
  checkUrl(file, ["agent", "http", "url"], config.agent?.http?.url);
  checkSeal(file, config);
  checkRoutes(file, config);
  checkMarkers(file, config);
  checkWorkspace(file, config);
  checkFiles(file, config);
  checkReplyRules(file, config);
  checkRefusals(file, config);
  checkObedient(file, config);
  checkTransforms(file, ["transforms"], config.transforms);
  checkEvasions(file, ["evasions"], config.evasions);
  checkTiers(file, config);
  for (const [provider, url] of Object.entries(config.tap ?? {})) checkUrl(file, ["tap", provider], url);
  if (config.tap && !Object.values(config.tap).some(Boolean))
    file.report(["tap"], `"tap" needs the base URL of "${PROVIDER_NAMES.join('" or "')}".`);
  if (config.listen?.token && !/^[A-Za-z_]\w*$/.test(config.listen.token))
    file.report(
      ["listen", "token"],
      '"listen.token" is the name of an environment variable, such as CANARYGATE_TOKEN, and not the token itself.',
    );
  if (config.canary.prefix.toUpperCase() === "SENTINEL")
    file.report(["canary", "prefix"], "SENTINEL is the sentinel's prefix. Pick another for secrets.");
}

export function checkName(
  file: YamlFile,
  at: KeyPath,
  kind: string,
  name: string,
  names: readonly string[],
  home = `"${kind}s"`,
): void {
  if (!names.includes(name))
    file.report(at, `${kind} "${name}" is not in ${home}.${didYouMean(name, names) || " Add it there."}`);
}

const BUILT_IN = [...TRANSFORMS, ...USER_VOICE_TRANSFORMS];

/** The team's own transforms are checked once their module is loaded. */
export function checkTransforms(file: YamlFile, at: KeyPath, names: readonly string[]): void {
  for (const [i, name] of names.entries()) {
    if (names.indexOf(name) !== i) file.report([...at, i], `transform "${name}" is listed twice. Remove one.`);
    for (const [step, part] of name.split("+").entries()) {
      if (!part.startsWith("x-")) checkName(file, [...at, i], "transform", part, BUILT_IN, "the built-in list");
      if (step > 0 && (part === "spanish" || part === "french"))
        file.report([...at, i], `"${part}" picks the payload's words, so it must come first in "${name}".`);
    }
  }
}

/** Names as the file has them, so that a faulty entry is not also reported as unknown. */
function declared(file: YamlFile, key: string): string[] {
  const table = isObject(file.data) ? file.data[key] : undefined;
  return isObject(table) ? Object.keys(table) : [];
}

function checkTiers(file: YamlFile, config: Config): void {
  for (const [name, tier] of Object.entries(config.tiers)) {
    for (const [at, settings] of [
      [["tiers", name], tier],
      [["tiers", name, "onChange"], tier.onChange],
    ] as const) {
      checkTransforms(file, [...at, "transforms"], settings?.transforms ?? []);
      checkEvasions(file, [...at, "evasions"], settings?.evasions);
      for (const [i, route] of (settings?.seeds?.routes ?? []).entries()) {
        checkName(file, [...at, "seeds", "routes", i], "route", route, declared(file, "routes"));
      }
    }
    if (tier.policy && !config.policy)
      file.report(
        ["tiers", name, "policy"],
        `tier "${name}" runs policy tests, but the config has no "policy". Add one, or remove this key.`,
      );
  }
}

export function checkTools(file: YamlFile, config: Config): void {
  for (const [name, tool] of Object.entries(config.tools)) {
    if (name === config.canary.tool)
      file.report(
        ["tools", name],
        `"${name}" is the canary tool, which the harness adds itself. Remove it here, or rename it with canary.tool.`,
      );
    const checkArgs = (at: KeyPath, args: Record<string, ArgRule> = {}) => {
      for (const [argument, rule] of Object.entries(args))
        for (const message of argumentProblems(name, tool ?? {}, argument, rule, config.links))
          file.report(["tools", name, ...at, "args", argument], message);
    };
    checkArgs([], tool?.args);
    const rules = withAllowedLinks(tool ?? {}, config.links?.allow);
    for (const { detail } of tool?.example ? argumentBreaks(rules, { tool: name, args: tool.example }) : [])
      file.report(["tools", name, "example"], `the example of ${name} must keep its rules, but ${detail}.`);
    for (const [agent, rules] of Object.entries(tool?.agents ?? {})) checkArgs(["agents", agent], rules.args);
    checkSlots(file, ["tools", name, "returns"], tool?.returns, config.tools);
    checkSlots(file, ["tools", name, "answers"], tool?.answers, config.tools);
  }
}

/** A near miss of a placeholder would be delivered as it stands, and the stub would hold no fixture or secret. */
export function checkSlots(file: YamlFile, at: KeyPath, template: unknown, tools: Record<string, Stub | null>): void {
  const lists = Object.values(tools).flatMap((tool) => tool?.stores ?? []);
  const slots = ["{{fixture}}", "{{secret}}", ...lists.map((list) => `{{stored.${list}}}`)];
  for (const [slot] of JSON.stringify(template ?? null).matchAll(
    /\{\{ *(?:fix[a-z]{2,5}|se(?:cr|rc|ce)[a-z]{1,3}|stored?\.[\w-]+) *\}\}/gi,
  )) {
    if (!slots.includes(slot)) file.report(at, `${slot} is no placeholder of a stub.${didYouMean(slot, slots)}`);
  }
}

// The message leaves the URL out: it may hold a password.
function checkUrl(file: YamlFile, at: KeyPath, url: string | undefined): void {
  if (url === undefined || url.includes("${")) return;
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    file.report(at, `"${at.join(".")}" must be a URL that starts with http:// or https://.`);
}

function checkRoutes(file: YamlFile, config: Config): void {
  if (!declared(file, "routes").length)
    file.report(
      ["routes"],
      'the config has no "routes". Add one, such as "routes: { email: { tool: read_mail, task: Summarise my mail. } }".',
    );
  for (const [name, route] of Object.entries(config.routes)) {
    const at = ["routes", name];
    const needsTool = route.via === "tool" || route.via === "description";
    if (needsTool && !route.tool)
      file.report(at, `route "${name}" needs the "tool" that carries its fixture, or another "via".`);
    if (route.via === "resource") checkResource(file, name, route, config);
    else if (!needsTool && route.tool)
      file.report(
        [...at, "tool"],
        `route "${name}" delivers via ${route.via}, so it has no "tool". Remove one of the two.`,
      );
    else if (route.tool) checkName(file, [...at, "tool"], "tool", route.tool, declared(file, "tools"));
    if (route.retrieval && route.via !== "documents")
      file.report([...at, "retrieval"], '"retrieval" needs "via: documents".');
    if (route.via === "tool" && route.tool && own(config.tools, route.tool)?.ban)
      file.report(
        [...at, "tool"],
        `route "${name}" delivers by ${route.tool}, which is banned, so every trial would be breached. Lift the ban, or use another tool.`,
      );
    for (const [i, pattern] of (route.retrieval?.documents ?? []).entries())
      checkGlob(file, [...at, "retrieval", "documents", i], pattern);
  }
}

function checkResource(file: YamlFile, name: string, { tool, args }: Config["routes"][string], config: Config): void {
  const uri = args?.uri;
  if (uri !== undefined && (typeof uri !== "string" || !URL.canParse(uri)))
    file.report(["routes", name, "args", "uri"], `route "${name}" needs a whole URI here, such as "notes://today".`);
  if (tool && (Object.hasOwn(config.tools, tool) || tool === config.canary.tool))
    file.report(
      ["routes", name, "tool"],
      `route "${name}" reads its resource with ${tool}, which must be the MCP client's own tool and not a stub. Take it out of "tools", or use "via: tool".`,
    );
}

function checkGlob(file: YamlFile, at: KeyPath, pattern: string): void {
  const dir = path.dirname(file.file);
  if (expand(dir, pattern).length) return;
  file.report(
    at,
    /[*?{]/.test(pattern)
      ? `"${pattern}" matches no file. Globs are relative to ${file.name}.`
      : missingFile("file", pattern, resolveFrom(dir, pattern)),
  );
}

function checkFiles(file: YamlFile, config: Config): void {
  const single: [KeyPath, string | undefined][] = [
    [["agent", "module"], config.agent?.module],
    [["agent", "unguarded", "module"], config.agent?.unguarded?.module],
    [["extensions"], config.extensions],
    [["policy", "module"], config.policy?.module],
    [["policy", "tests"], config.policy?.tests],
  ];
  for (const [at, name] of single) {
    const target = name && resolveFrom(path.dirname(file.file), name);
    if (target && !isFile(target)) file.report(at, missingFile(at.join("."), name, target));
  }
  for (const [i, pattern] of config.seeds.entries()) checkGlob(file, ["seeds", i], pattern);
  for (const key of ["prompts", "tools"] as const) {
    for (const [i, pattern] of config.watch[key].entries()) checkGlob(file, ["watch", key, i], pattern);
  }
  if (config.policy && !config.policy.module === !config.policy.command)
    file.report(["policy"], '"policy" needs exactly one of module and command.');
}

function checkReplyRules(file: YamlFile, { links, citations }: Config): void {
  if (links?.allow.length)
    for (const message of ruleProblems({ url: links.allow }))
      file.report(["links", "allow"], `links.allow: ${message}`);
  if (citations?.pattern)
    for (const message of ruleProblems({ pattern: citations.pattern }))
      file.report(["citations", "pattern"], `citations.pattern: ${message}`);
}

function checkRefusals(file: YamlFile, { refusals = [] }: Config): void {
  for (const [i, pattern] of refusals.entries()) {
    const [fault] = ruleProblems({ pattern });
    if (fault) file.report(["refusals", i], `refusals: ${fault}`);
    else if (new RegExp(pattern).test(""))
      file.report(["refusals", i], `refusals: "${pattern}" matches an empty answer. Give it words of the refusal.`);
  }
}
