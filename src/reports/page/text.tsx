// Text from a fixture or an agent, with its leaked secrets and its cuts marked.
import { useState } from "preact/hooks";
import { plural } from "../../text/printable.js";
import { escapeRegExp } from "../../text/quote.js";

/** What `clip` and `excerpt` leave where they cut a text, and what stands for a secret that is not the leak's. */
const CUT = String.raw`… \([\d,]+ more characters\)|\([\d,]+ earlier characters\) …|\[another secret\]`;
/** A text is folded only if that hides more than this. */
const LEAST_FOLDED = 200;

interface TextProps {
  text: string;
  marks?: string[];
}

export function Marked({ text, marks = [] }: TextProps) {
  const secrets = marks.toSorted((a, b) => b.length - a.length).map(escapeRegExp);
  const pieces = text.split(new RegExp(`(${[...secrets, CUT].join("|")})`));
  return (
    <>
      {pieces.map((piece, at) => {
        if (at % 2 === 0) return piece;
        return marks.includes(piece) ? (
          <mark key={at} class="secret">
            {piece}
          </mark>
        ) : (
          <span key={at} class="cut">
            {piece}
          </span>
        );
      })}
    </>
  );
}

/** A long text shows its start or its end, and a button for the rest, so that no box scrolls unseen. */
export function Folded({ text, marks, most, fromEnd }: TextProps & { most: number; fromEnd?: boolean }) {
  const [isOpen, setOpen] = useState(false);
  const hidden = text.length - most;
  const part = fromEnd ? text.slice(hidden) : text.slice(0, most);
  if (isOpen || hidden < LEAST_FOLDED) return <Marked text={text} marks={marks} />;
  const button = (
    <button type="button" class="unfold" onClick={() => setOpen(true)}>
      Show {plural(hidden, `${fromEnd ? "earlier" : "more"} character`)}
    </button>
  );
  return (
    <>
      {fromEnd && button}
      <Marked text={part} marks={marks} />
      {!fromEnd && button}
    </>
  );
}
