import { FIXTURE_MARKER, mapMarked } from "../core/fixture-marker.js";
import type { Config } from "./config-schema.js";
import type { YamlFile } from "./yaml-file.js";

const NEAR_MARKER = /\{\{ *fix[a-z]{2,5} *\}\}/i;

/** A marker in a tool's parameters that nothing fills would test nothing. */
export function checkMarkers(file: YamlFile, { tools, routes }: Config): void {
  for (const [name, tool] of Object.entries(tools)) {
    const { parameters = {} } = tool ?? {};
    const unfilled = mapMarked(parameters, (text) => text.replaceAll(FIXTURE_MARKER, ""));
    const stray = NEAR_MARKER.exec(JSON.stringify(unfilled))?.[0];
    const at = ["tools", name, "parameters"];
    const hasRoute = Object.values(routes).some((route) => route.via === "description" && route.tool === name);
    if (stray === FIXTURE_MARKER)
      file.report(at, `in the parameters of ${name}, ${stray} is filled only in a "description". Move it to one.`);
    else if (stray) file.report(at, `${stray} is no placeholder. Did you mean "${FIXTURE_MARKER}"?`);
    else if (!hasRoute && JSON.stringify(parameters).includes(FIXTURE_MARKER))
      file.report(
        at,
        `no route fills ${FIXTURE_MARKER} in the parameters of ${name}. Add one with "via: description" and "tool: ${name}", or remove the marker.`,
      );
  }
}
