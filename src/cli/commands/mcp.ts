import type { Command } from "commander";
import { HarnessError, UsageError } from "../../core/errors.js";
import type { ExitCode } from "../../core/run.js";
import { bridge } from "../../features/mcp/bridge.js";

export function define(command: Command): void {
  command.argument("[url]", "a trial's mcpUrl, or the constant MCP address (default: $CANARYGATE_MCP_URL)");
}

export async function run(command: Command): Promise<ExitCode> {
  const address = command.args[0] ?? process.env.CANARYGATE_MCP_URL ?? "";
  if (!address.startsWith("http://") || !URL.canParse(address)) {
    throw new UsageError(
      "canarygate mcp needs the stub server's MCP address (http://…/mcp). Pass the trial's mcpUrl, or pass on CANARYGATE_MCP_URL: MCP clients drop most of the environment.",
    );
  }
  const fault = await bridge(new URL(address), process.stdin, process.stdout);
  if (fault) throw new HarnessError(fault);
  return 0;
}
