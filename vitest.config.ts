import { globSync } from "tinyglobby";
import { defineConfig } from "vitest/config";
import { needsBuild } from "./test/support/needs-build.js";

const shared = { testTimeout: 180_000, hookTimeout: 180_000, setupFiles: ["test/support/setup.ts"] };
const core = ["test/**/*.test.ts", "examples/vitest/*.test.ts", "!test/outside/**"];

function unitFiles() {
  const cwd = import.meta.dirname;
  return globSync(core, { cwd }).filter((file) => !needsBuild(`${cwd}/${file}`));
}

export default defineConfig(({ mode }) => ({
  test: {
    // Tests mostly wait for child processes, so the default of one worker on two cores leaves them idle.
    maxWorkers: "100%",
    projects: [
      // Needs nothing but Node.
      {
        test: {
          ...shared,
          name: "core",
          include: mode === "unit" ? unitFiles() : core,
          tags: [
            { name: "slow", description: "A sweep or huge input that takes several seconds. Only `npm test` runs it." },
          ],
          // Workers keep Vitest and the libraries loaded. The set-up file gives each test file its own copy of our code.
          isolate: false,
          // Node parses these certificates at every start, which can triple its cost. No test leaves this machine.
          env: { NODE_EXTRA_CA_CERTS: "" },
        },
      },
      // Checks the product against other programs: Chromium, pdftotext, Python, xmllint, actionlint.
      { test: { ...shared, name: "outside", include: ["test/outside/**/*.test.ts"] } },
    ],
  },
}));
