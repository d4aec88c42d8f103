// The import table of docs/architecture.md: what each folder of src/ may import beside itself, core and text.
const leaves = ["suite", "formats", "cases", "judge", "gates", "wire", "sandbox", "agents", "store", "reports"];
const table = {
  text: [],
  suite: ["judge"],
  formats: [],
  cases: ["formats"],
  judge: [],
  gates: [],
  wire: [],
  sandbox: ["wire"],
  agents: [],
  store: [],
  reports: [],
  run: leaves,
  upkeep: [...leaves, "run"],
  discover: [...leaves, "run", "upkeep"],
  cli: [...leaves, "run", "upkeep", "discover"],
  library: [...leaves, "run", "upkeep"],
  adapters: [],
};

const only = (folder, allowed) => ({
  name: `imports-of-${folder}`,
  severity: "error",
  from: { path: `^src/${folder}/` },
  to: { path: "^src/", pathNot: `^src/(${allowed.join("|")})/` },
});

module.exports = {
  forbidden: [
    { name: "core-imports-nothing", severity: "error", from: { path: "^src/core/" }, to: { pathNot: "^src/core/" } },
    ...Object.entries(table).map(([folder, allowed]) => only(folder, [folder, "core", "text", ...allowed])),
    { name: "pure", severity: "error", from: { path: "^src/(text|judge|gates)/" }, to: { dependencyTypes: ["core"] } },
    {
      name: "no-cycles",
      severity: "error",
      from: { path: "^src/" },
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
  },
};
