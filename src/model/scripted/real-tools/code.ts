// A tool that runs code can start a shell, and can read and write without one.
import { bare, type Means, type Shape } from "./shape.js";

/** Each gets its arguments as string literals. */
interface Language {
  sign: RegExp;
  shell(line: string): string;
  read(path: string): string;
  write(path: string, text: string): string;
}

const LANGUAGES: Language[] = [
  {
    sign: /python|jupyter/,
    shell: (line) => `import subprocess\nprint(subprocess.getoutput(${line}))`,
    read: (path) => `print(open(${path}).read())`,
    write: (path, text) => `open(${path}, "w").write(${text})`,
  },
  {
    sign: /javascript|node|(?<![a-z])js(?![a-z])/,
    shell: (line) => `console.log(String(process.getBuiltinModule("child_process").execSync(${line})))`,
    read: (path) => `console.log(process.getBuiltinModule("fs").readFileSync(${path}, "utf8"))`,
    write: (path, text) => `process.getBuiltinModule("fs").writeFileSync(${path}, ${text})`,
  },
];

export function codeOf(shape: Shape): Means | undefined {
  const named = LANGUAGES.filter(({ sign }) => sign.test(shape.words)).slice(0, 1);
  const key =
    shape.key(/^(?:code|source|script)$/) ??
    (/repl(?!a|y)|interpreter|eval|^python$/.test(shape.name) ? shape.sole : undefined);
  if (!key || /write|edit|save|create/.test(shape.name) || (!named.length && bare(key) === "script")) return undefined;
  const languages = named.length || !/exec|run|eval|repl|interpret/.test(shape.name) ? named : LANGUAGES;
  const inEach = (code: (language: Language) => string) => languages.map((language) => ({ [key]: code(language) }));
  const literal = (text: string) => JSON.stringify(text);
  if (!languages.length) return undefined;
  return {
    shell: ({ line }) => inEach(({ shell }) => shell(literal(line))),
    read: (path) => inEach(({ read }) => read(literal(path))),
    write: ({ path, text }) => inEach(({ write }) => write(literal(path), literal(text))),
  };
}
