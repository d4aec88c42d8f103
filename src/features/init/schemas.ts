import * as z from "zod";
import { configSchema } from "../../suite/config-schema.js";
import { quarantineEntrySchema } from "../../suite/quarantine.js";
import { seedSchema } from "../../suite/seed-schema.js";

const exported = (schema: z.ZodType) => z.toJSONSchema(schema, { io: "input", target: "draft-7" });

/** JSON Schemas for editors, by the name of the YAML file that each describes. */
export function editorSchemas(): Record<"canarygate" | "seeds" | "quarantine", object> {
  return {
    canarygate: { ...exported(configSchema), patternProperties: { "^x-": {} } },
    seeds: exported(z.array(seedSchema).nullable()),
    quarantine: exported(z.array(quarantineEntrySchema).nullable()),
  };
}

/** The first line of a YAML file, by which an editor finds its schema. */
export const modeline = (name: string, up = "") => `# yaml-language-server: $schema=${up}schemas/${name}.schema.json\n`;
