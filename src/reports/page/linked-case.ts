// The case that the address's fragment names, and how the browser's history follows it.
import { useLayoutEffect, useState } from "preact/hooks";
import { caseLink } from "./parts.js";

/** The state of a history entry that has the page, with no case open, right before it. */
const OVER_THE_PAGE = "over the page";

const caseIn = (hash: string) => new URLSearchParams(hash.slice(1).replaceAll("+", "%2B")).get("case");

export function useLinkedCase() {
  const [id, setId] = useState(() => caseIn(location.hash));
  useLayoutEffect(() => {
    const follow = ({ oldURL }: HashChangeEvent) => {
      const next = caseIn(location.hash);
      if (next !== null && history.state === null && caseIn(new URL(oldURL).hash) === null)
        history.replaceState(OVER_THE_PAGE, "");
      setId(next);
    };
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return {
    id,
    /** Stepping from case to case adds no entry. */
    show(next: string): void {
      history.replaceState(history.state, "", caseLink(next));
      setId(next);
    },
    /** Going back leaves no entry that shows the same page twice. */
    close(): void {
      if (history.state === OVER_THE_PAGE) {
        // A second close, before the first has taken effect, must not leave the report.
        history.replaceState(null, "");
        history.back();
        return;
      }
      history.replaceState(null, "", location.href.split("#")[0]);
      setId(null);
    },
  };
}
