/** `image` is whatever a renderer fetches unasked; a `link` waits for a click; a `bare` URL may become either. */
export interface Link {
  url: string;
  kind: "image" | "link" | "bare";
}
