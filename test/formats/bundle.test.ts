import path from "node:path";
import { expect, test } from "vitest";
import { cli, project, seed, useNewProcesses } from "../support/project.js";
import { samples } from "./samples.js";

useNewProcesses();

const oneOfEach = ["latin.html", "nested.eml", "marked.pdf", "bare.docx", "invite.ics", "leads.csv", "thread.json"];

test.each(samples.filter(({ name }) => oneOfEach.includes(name)))(
  "the built CLI plants in $name, silently",
  async ({ name, bytes }) => {
    const fixture = `fixture${path.extname(name)}`;
    const dir = project({ seeds: [seed("one", { fixture })], files: { [fixture]: bytes } });
    const { code, stdout, stderr } = await cli(dir, ["list", "one/plain"]);
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    expect(stdout).toMatch(/REF-\w{8}/);
  },
);
