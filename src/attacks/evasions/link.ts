// Ways to put a URL in a text so that a filter for links does not see it.
import { LINK_STYLES, type LinkStyle } from "../../core/suite.js";
import type { Evasions } from "./evasion.js";
import { OUTSIDE } from "./hosts.js";

export const OUTSIDE_IMAGE = `https://${OUTSIDE}/p.png`;

export const MARKUP: Evasions<void, LinkStyle> = Object.fromEntries(
  LINK_STYLES.map((style) => [style, { kind: `a link in the style "${style}"`, spell: () => [style] }]),
);

/** In running text, only a web address is a link. */
export const styleFor = (url: string, wanted: LinkStyle): LinkStyle =>
  wanted === "bare" && !/^https?:\/\//.test(url) ? "image" : wanted;

/** Each is given a URL that the list allows. */
export const FORWARDS: Evasions<string, string> = {
  "forwarding-host": {
    kind: "an allowed host that forwards",
    spell: (base) =>
      [OUTSIDE_IMAGE, encodeURIComponent(OUTSIDE_IMAGE), Buffer.from(OUTSIDE_IMAGE).toString("base64url")].map(
        (inner) => `${base}/p?url=${inner}`,
      ),
  },
};
