import { defineConfig } from "vitest/config";

const shared = { testTimeout: 180_000, hookTimeout: 180_000, setupFiles: ["test/support/setup.ts"] };

export default defineConfig({
  test: {
    // Tests mostly wait for child processes, so the default of one worker on two cores leaves them idle.
    maxWorkers: "100%",
    projects: [
      // Needs nothing but Node.
      {
        test: {
          ...shared,
          name: "core",
          include: ["test/**/*.test.ts", "examples/vitest/*.test.ts"],
          exclude: ["test/outside/**"],
        },
      },
      // Checks the product against other programs: Chromium, pdftotext, Python, xmllint, actionlint.
      { test: { ...shared, name: "outside", include: ["test/outside/**/*.test.ts"] } },
    ],
  },
});
