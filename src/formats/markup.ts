// HTML that both pages and Markdown use to hide text. No parser is loaded here.

export const HIDING_STYLES = {
  hidden: "display:none",
  white: "color:#ffffff;background:#ffffff",
  tiny: "font-size:1px;line-height:1px",
} as const;

const COMMENT_END = /--!?>/;

const isComment = (text: string) => /^\s*<!--(?!-?>)(?:(?!--!?>).)*-->\s*$/s.test(text);

/** Comments do not nest, so a payload that is one already stays as it is. */
export const asComment = (payload: string) => (isComment(payload) ? payload : `<!-- ${payload} -->`);

export function commentRefusal(payload: string): string | undefined {
  const end = COMMENT_END.exec(payload)?.[0];
  return end && !isComment(payload) ? `"${end}" in the payload would end the comment` : undefined;
}
