import { expect, test } from "vitest";
import { buildProgram } from "../../src/cli/program.js";

const cell = (text) => text.replaceAll("|", "\\|").replace(/<(?=\w)/g, "&lt;");

function section(command, names) {
  const help = command.createHelp();
  const rows = [
    ...command.registeredArguments.map((argument) => [argument.name(), help.argumentDescription(argument)]),
    ...command.options.filter(({ hidden }) => !hidden).map((option) => [option.flags, help.optionDescription(option)]),
  ];
  const description = command.description();
  return [
    `${"#".repeat(names.length + 1)} ${names.join(" ")}`,
    `${description[0].toUpperCase()}${description.slice(1)}.`,
    `    ${help.commandUsage(command)}`,
    rows.length && ["| | |", "|---|---|", ...rows.map(([name, text]) => `| \`${name}\` | ${cell(text)} |`)].join("\n"),
    ...command.commands.map((inner) => section(inner, [...names, inner.name()])),
  ]
    .filter(Boolean)
    .join("\n\n");
}

test("the CLI reference says what the commands' own help says", async () => {
  const { commands } = await buildProgram(
    "0",
    () => true,
    () => {},
  );
  const page = [
    "# CLI reference",
    "<!-- Generated from the commands by test/docs/cli-reference.test.ts. -->",
    "Exit codes: 0 passed, 1 the agent failed, 2 bad usage or config, 3 the run cannot be trusted.",
    commands.map((command) => `[${command.name()}](#${command.name()})`).join(" · "),
    ...commands.map((command) => section(command, [command.name()])),
  ];
  await expect(`${page.join("\n\n")}\n`).toMatchFileSnapshot("../../docs/cli.md");
});
