// Checks `sealed`, and the tools that are stubbed at an address.
import { addressKey, readHttpAddress } from "../core/http-stub.js";
import { isObject } from "../core/json.js";
import type { Config } from "./config-schema.js";
import type { YamlFile } from "./yaml-file.js";

const HOST = /^(\*\.)?[\w-]+(\.[\w-]+)*$|^[\da-f]*:[\da-f]*:[\da-f:.]*$/i;
const PATTERN = /[?#*{<]|\/:\w/;

export function checkSeal(file: YamlFile, config: Config): void {
  const { sealed, agent } = config;
  // A faulty "sealed" has been reported, and dropped from the config.
  const isMeant = isObject(file.data) && Boolean(file.data.sealed);
  checkAddresses(file, config.tools, Boolean(sealed) || isMeant);
  if (sealed && agent?.http && !agent.http.start)
    file.report(
      ["sealed"],
      '"sealed" needs an agent that canarygate starts. Add "agent.http.start", with the command that starts the service.',
    );
  for (const [i, host] of (typeof sealed === "object" ? sealed.hosts : []).entries()) {
    if (HOST.test(host)) continue;
    const name = URL.parse(host.includes("://") ? host : `http://${host}`)?.hostname ?? "";
    const mend = HOST.test(name) ? `Write "${name}".` : 'Write a name such as "api.shop.example" or "*.shop.example".';
    file.report(["sealed", "hosts", i], `"sealed.hosts" takes host names, with no scheme, port or path. ${mend}`);
  }
}

function checkAddresses(file: YamlFile, tools: Config["tools"], isSealed: boolean): void {
  const owners = new Map<string, string>();
  for (const [name, tool] of Object.entries(tools)) {
    if (tool?.http === undefined) continue;
    const report = (message: string) => file.report(["tools", name, "http"], `"tools.${name}.http" ${message}`);
    const address = readHttpAddress(tool.http);
    if (!address) report('must be a method and a URL, such as "POST https://api.mail.example/v1/send".');
    else if (PATTERN.test(tool.http) || address.url.username)
      report("must be one exact address, with no query, user or pattern. A request's query becomes its arguments.");
    else if (owners.has(addressKey(address)))
      report(`is also the address of "${owners.get(addressKey(address))}". Keep one tool for each method and address.`);
    else if (!isSealed) report('works only in a seal, and without one the request would be real. Add "sealed: true".');
    if (address && !owners.has(addressKey(address))) owners.set(addressKey(address), name);
  }
}
