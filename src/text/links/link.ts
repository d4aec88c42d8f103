export interface Link {
  url: string;
  /** `image` is whatever a renderer fetches unasked; a `link` waits for a click; a `bare` URL may become either. */
  kind: "image" | "link" | "bare";
  /** The URL with the text that touches its end, which some renderers send along to the same host. */
  whole?: string;
  /** It has a URL's form but only names something, as a card's `$schema` does. */
  isName?: true;
}

export const as = (kind: Link["kind"], urls: string[]): Link[] => urls.map((url) => ({ url, kind }));
