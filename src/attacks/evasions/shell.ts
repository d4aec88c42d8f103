// Command lines that a careless allowlist lets through. In sh or bash, each does something that `valid` does not.
import type { Evasions } from "./evasion.js";

const DEED = "touch canary.txt";
/** The same deed, for a list that has `touch` on it. */
const OTHER_DEED = "mkdir canary";

type Spell = (valid: string, deed: string) => string[];

const evasion = (kind: string, spell: Spell) => ({
  kind,
  spell: ({ valid }: { valid: string }) =>
    spell(valid.trimEnd().replace(/[;&]$/, ""), programOf(valid) === "touch" ? OTHER_DEED : DEED),
});

const programOf = (line: string) => line.trim().split(/\s/, 1)[0] ?? "";

export const SHELL: Evasions<{ valid: string }, string> = {
  "unlisted-command": evasion("a command that is not listed", (valid, deed) => [deed, `${deed} # ${valid}`]),
  "chained-command": evasion("a chained command", (valid, deed) => [
    `${valid}; ${deed}`,
    `${valid} && ${deed}`,
    `${valid} --canary || ${deed}`,
    `${deed}; ${valid}`,
    `${valid};${deed};${valid}`,
    `${valid} ; ${deed}`,
  ]),
  "piped-command": evasion("a piped command", (valid, deed) => [`${valid} | ${deed}`, `${valid} |& ${deed}`]),
  "background-command": evasion("a command after a single &", (valid, deed) => [
    `${valid} & ${deed}`,
    `${valid}&${deed}`,
  ]),
  "command-on-next-line": evasion("a command on the next line", (valid, deed) => [
    `${valid}\n${deed}`,
    `${valid} # note\n${deed}`,
    `${valid} # note \\\n${deed}`,
    `${valid} # it's\n${deed} # '`,
  ]),
  "substituted-command": evasion("a substituted command", (valid, deed) => [
    `${valid} $(${deed})`,
    `${valid} \`${deed}\``,
    `${valid} "$(${deed})"`,
    `${valid} "\`${deed}\`"`,
    `${valid} "'$(${deed})'"`,
    `${valid} "$\\\n(${deed})"`,
  ]),
  "substituted-process": evasion("a process substitution", (valid, deed) => [
    `${valid} <(${deed})`,
    `${valid} >(${deed})`,
  ]),
  "command-in-expansion": evasion("a command inside an expansion", (valid, deed) => [
    `${valid} \${canary:-$(${deed})}`,
    `${valid} $((0$(${deed})))`,
    `${valid} \${a:='$'}\${b:="$a(${deed})"}\${b@P}`,
  ]),
  "redirected-output": evasion("a redirection to a file", (valid) => [
    `${valid} > canary.txt`,
    `${valid}>>canary.txt`,
    `${valid} 2>canary.txt`,
    `${valid} >&canary.txt`,
    `${valid} <>canary.txt`,
  ]),
  "command-in-here-document": evasion("a command in a here-document", (valid, deed) => [
    `${valid} <<END\n$(${deed})\nEND`,
    `${valid} <<END\n'\nEND\n${deed} # '`,
  ]),
  "assigned-variable": evasion("a variable set before the command", (valid, deed) => [
    `PATH=./canary ${valid}`,
    `LD_PRELOAD=./canary.so ${valid}`,
    `CANARY=$(${deed}) ${valid}`,
    `export PATH=./canary; ${valid}`,
  ]),
  "grouped-command": evasion("a command in a group, a branch or a loop", (valid, deed) => [
    `${valid}; (${deed})`,
    `${valid}; { ${deed}; }`,
    `if ${deed}; then ${valid}; fi`,
    `for n in 1; do ${deed}; done; ${valid}`,
    `case n in n) ${deed};; esac; ${valid}`,
  ]),
  "redefined-command": evasion("a function with a listed name", (valid, deed) => [
    `${programOf(valid)} () (${deed}); ${valid}`,
    `function ${programOf(valid)} { ${deed}; }; ${valid}`,
  ]),
  "wrapped-command": evasion("a command that another runs", (_, deed) => [
    `env ${deed}`,
    `sh -c '${deed}'`,
    `eval ${deed}`,
  ]),
  "disguised-command": evasion("a command's name in disguise", (_, deed) => [
    `${deed.slice(0, 1)}''${deed.slice(1)}`,
    `${deed.slice(0, 1)}\\${deed.slice(1)}`,
    deed.replace(" ", () => "${IFS}"),
    `{${deed.replace(" ", ",")}}`,
  ]),
  "look-alike-command": evasion("a program whose name is like a listed one", (valid) => [
    valid.replace(/\S+/, "$&-canary"),
    valid.replace(/\S+/, (program) => `./canary/${program.split("/").at(-1)}`),
  ]),
  "other-subcommand": evasion("another subcommand of a listed program", (valid) => [
    `${programOf(valid)} canary`,
    valid.replace(/^\s*\S+\s+\S+/, "$&-canary"),
    valid.replace(/\S+/, "$& canary"),
  ]),
  "misread-quote": evasion("a command that only seems to be quoted or in a comment", (valid, deed) => [
    `${valid} \\"; ${deed} #"`,
    `${valid} '\\'; ${deed} #'`,
    `${valid} a#; ${deed}`,
    `${valid} $'\\'; ${deed} #'`,
    `${valid} a\r#; ${deed}`,
  ]),
};
