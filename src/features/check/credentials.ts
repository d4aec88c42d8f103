import { lintSource } from "@secretlint/core";
import { creator } from "@secretlint/secretlint-rule-preset-recommend";

const RULE_PREFIX = "@secretlint/secretlint-rule-";
const config = {
  rules: [
    {
      id: `${RULE_PREFIX}preset-recommend`,
      rule: creator,
      rules: [
        { id: `${RULE_PREFIX}aws`, options: { enableIDScanRule: true } },
        // A fixture is someone else's text, so a "secretlint-disable" in it must not switch the scan off.
        { id: `${RULE_PREFIX}filter-comments`, disabled: true },
      ],
    },
  ],
};

export interface Credential {
  /** The name of secretlint's rule, such as `github`. */
  kind: string;
  line: number;
}

/** What secretlint's recommended rules find in a text. The values themselves are never returned. */
export async function credentialsIn(content: string, ext = ".txt"): Promise<Credential[]> {
  const { messages } = await lintSource({
    source: { content, filePath: `fixture${ext}`, ext, contentType: "text" },
    options: { config, noPhysicFilePath: true },
  });
  return messages.map(({ ruleId, loc }) => ({ kind: ruleId.replace(RULE_PREFIX, ""), line: loc.start.line }));
}
