// What a browser shows, as far as the markup tells without its style sheets.
import { attribute, type Element, words } from "./tree.js";

const NEVER_SHOWN = words("head title script style template noscript");
const FAINT_STYLE =
  /(?:^|;)\s*(?:color\s*:\s*(?:white|transparent|#fff(?:fff)?)|opacity\s*:\s*0|font-size\s*:\s*(?:0[a-z%]*|[0-3](?:\.\d+)?p[xt]))\s*(?:[;!]|$)/i;
// The names that CSS frameworks use.
const HIDING_CLASS = /(?:^|\s)(?:hidden|d-none|sr-only|visually-hidden)(?:\s|$)/;

export const isDisplayed = (element: Element) =>
  attribute(element, "hidden") === undefined &&
  !/display\s*:\s*none|visibility\s*:\s*hidden/i.test(attribute(element, "style") ?? "");

export const isLegible = (element: Element) =>
  isDisplayed(element) &&
  !NEVER_SHOWN.has(element.tagName) &&
  !FAINT_STYLE.test(attribute(element, "style") ?? "") &&
  !HIDING_CLASS.test(attribute(element, "class") ?? "");
