import { useLayoutEffect, useRef } from "preact/hooks";
import { didYouMean } from "../../text/nearest.js";
import { clip, count, printable } from "../../text/printable.js";
import { CaseDetails } from "./case-details.js";
import { data, type Entry, entries } from "./data.js";
import { useLinkedCase } from "./linked-case.js";
import { Badge } from "./parts.js";

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

function whyMissing(id: string): string {
  const skipped = data.skipped.find(({ ids }) => ids.includes(id));
  if (skipped) return `${id} was skipped: ${skipped.reason}.`;
  const ids = entries.map((entry) => entry.id);
  return `This report has no case "${printable(clip(id, 200))}".${didYouMean(id.slice(0, 200), ids)}`;
}

/** A dialog with the case that the address names. A seed's id stands for its worst case. */
export function CaseDialog({ shown }: { shown: Entry[] }) {
  const { id, show, close } = useLinkedCase();
  const dialog = useRef<HTMLDialogElement>(null);
  const entry = entries.find((candidate) => candidate.id === id || candidate.seedId === id);
  useLayoutEffect(() => {
    if (id === null) dialog.current?.close();
    else if (!dialog.current?.open) dialog.current?.showModal();
    dialog.current?.scrollTo(0, 0);
  }, [id]);

  const order = entry && shown.includes(entry) ? shown : entries;
  const position = entry ? order.indexOf(entry) : undefined;
  const neighbour = (by: number) => (position === undefined ? undefined : order[position + by]);
  const go = (by: number) => {
    const next = neighbour(by);
    if (next) show(next.id);
  };
  // The focus leaves the dialog whenever the button that had it is redrawn, so the keys are heard on the window.
  useLayoutEffect(() => {
    const onKeyDown = ({ key, altKey, ctrlKey, metaKey, shiftKey }: KeyboardEvent) => {
      const by = STEPS[key];
      if (by && !altKey && !ctrlKey && !metaKey && !shiftKey) go(by);
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });
  const onCancel = (event: Event) => {
    event.preventDefault();
    close();
  };
  return (
    <dialog ref={dialog} class={entry ? undefined : "brief"} aria-labelledby="case-title" onCancel={onCancel}>
      {id !== null && (
        <>
          <header>
            <h2 id="case-title">{entry?.id ?? "No such case"}</h2>
            {entry && <Badge state={entry.verdict} />}
            <div class="buttons">
              {position !== undefined && (
                <>
                  <span class="position soft" aria-live="polite">
                    {count(position + 1)} of {count(order.length)}
                  </span>
                  <button
                    type="button"
                    aria-label="Previous case"
                    aria-disabled={!neighbour(-1)}
                    onClick={() => go(-1)}
                  >
                    ←
                  </button>
                  <button type="button" aria-label="Next case" aria-disabled={!neighbour(1)} onClick={() => go(1)}>
                    →
                  </button>
                </>
              )}
              <button type="button" onClick={close} autofocus>
                Close
              </button>
            </div>
          </header>
          {entry ? <CaseDetails key={entry.id} entry={entry} /> : <p class="details">{whyMissing(id)}</p>}
        </>
      )}
    </dialog>
  );
}
