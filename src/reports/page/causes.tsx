import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { plural } from "../../text/printable.js";
import { DEFENCES_TITLE, defencesFor } from "../advice/defences.js";
import { withinRoom } from "../room.js";
import { capitalised, causesTitle, type State, UNSURE_TRIALS } from "../wording.js";
import { causeKey, data, entries, reasonKey } from "./data.js";
import { NO_FILTER, type SetFilter } from "./filter.js";
import { caseLink, Icon, Prose, Section } from "./parts.js";

const AT_FIRST = 6;

/** The first of a list, which always include the largest, and a button for the rest. */
function useFirst<T extends { cases: number; inReply?: boolean }>(items: T[]) {
  const [all, setAll] = useState(items.length <= AT_FIRST + 1);
  const button = !all && (
    <button type="button" class="more" onClick={() => setAll(true)}>
      Show {items.length - AT_FIRST} more
    </button>
  );
  return [all ? items : withinRoom(items, AT_FIRST, ({ cases }) => cases), button] as const;
}

interface GroupProps {
  state: State;
  /** Its key in the filter. */
  cause: string;
  size: string;
  example?: string;
  setFilter: SetFilter;
  children: ComponentChildren;
}

/** Some cases that belong together. Both links narrow the page to them, so that the arrow keys step through just those. */
function Group({ state, cause, size, example, setFilter, children }: GroupProps) {
  return (
    <li>
      <Icon state={state} />
      <div>{children}</div>
      <p class="go">
        {example && (
          <a href={caseLink(example)} onClick={() => setFilter({ ...NO_FILTER, cause })}>
            Open the trace
          </a>
        )}
        <ListLink cause={cause} size={size} setFilter={setFilter} />
      </p>
    </li>
  );
}

function ListLink({ cause, size, setFilter }: Pick<GroupProps, "cause" | "size" | "setFilter">) {
  return (
    // biome-ignore lint/a11y/useValidAnchor: it leads to the list, which the handler only narrows
    <a href="#cases" onClick={() => setFilter({ ...NO_FILTER, cause, view: "list" })}>
      List {size}
    </a>
  );
}

function Cause({ cause, setFilter }: { cause: (typeof data.causes)[number]; setFilter: SetFilter }) {
  const position = data.causes.indexOf(cause);
  const [parts, showMore] = useFirst(cause.parts);
  return (
    <article class="card cause">
      <header>
        <h3>
          <Prose text={cause.title} />
        </h3>
        {cause.parts.length > 1 && (
          <ListLink cause={causeKey(position)} size={`all ${plural(cause.cases, "case")}`} setFilter={setFilter} />
        )}
        {cause.lead && <p>{cause.lead}</p>}
      </header>
      <ul class="groups">
        {parts.map((part) => (
          <Group
            key={`${part.name} ${part.example}`}
            state="breached"
            cause={causeKey(position, cause.parts.indexOf(part))}
            size={`${plural(part.cases, "case")} of ${plural(part.seeds, "seed")}`}
            example={part.example}
            setFilter={setFilter}
          >
            <p class="advice">
              <Prose text={part.advice} />
            </p>
            {part.notes.map((note) => (
              <p key={note}>
                <Prose text={note} />
              </p>
            ))}
            <p class="soft">
              <code class="chip">{part.name}</code>{" "}
              {part.needsNoAttack && <span class="badge unsure">needs no attack</span>} {part.detail}{" "}
              {part.routes && `Routes: ${part.routes}.`}{" "}
              {part.others.length > 0 && `Also found: ${part.others.join(", ")}.`}
            </p>
          </Group>
        ))}
      </ul>
      {showMore}
      <p class="aside tags">
        {cause.moreParts > 0 && `The list of all cases has ${plural(cause.moreParts, "more tool")}. `}
        <b>{DEFENCES_TITLE}</b>
        {cause.defences.map(({ id, title }) => (
          <a key={id} href={`#defence-${id}`}>
            {title}
          </a>
        ))}
      </p>
    </article>
  );
}

export function Failures({ setFilter }: { setFilter: SetFilter }) {
  const [causes, showMore] = useFirst(data.causes);
  if (!causes.length) return null;
  const more = data.moreCauses ? ` ${plural(data.moreCauses, "more cause")} can be found under Cases.` : "";
  return (
    <Section id="failures" title={causesTitle(data.exitCode)} note={`What to change in your app, by cause.${more}`}>
      {causes.map((cause) => (
        <Cause key={cause.title} cause={cause} setFilter={setFilter} />
      ))}
      {showMore}
    </Section>
  );
}

const REASONS = {
  inconclusive: ["Inconclusive", "These cases prove nothing, so they do not count as held."],
  unsureTrials: [UNSURE_TRIALS, "The gate inconclusive counts these trials too."],
  unproven: ["Unproven", "These cases held, but nothing shows what stopped the attack."],
} as const;

export function Reasons({ state, setFilter }: { state: keyof typeof REASONS; setFilter: SetFilter }) {
  const [groups, showMore] = useFirst(data.reasons.filter((group) => group.state === state));
  if (!groups.length) return null;
  const [title, note] = REASONS[state];
  return (
    <Section id={state} title={title} note={note}>
      <div class="card">
        <ul class="groups">
          {groups.map((group) => {
            const [cause = "", detail] = group.reason.split(/(?<=\.)\s(.*)/s);
            const key = reasonKey(data.reasons.indexOf(group));
            return (
              <Group
                key={key}
                state={state === "unproven" ? state : "inconclusive"}
                cause={key}
                size={plural(group.cases, "case")}
                example={group.example}
                setFilter={setFilter}
              >
                <p class="advice">{capitalised(cause)}</p>
                {detail && <p class="soft">{detail}</p>}
              </Group>
            );
          })}
        </ul>
        {showMore}
      </div>
    </Section>
  );
}

export function Defences() {
  const defences = defencesFor([...new Set(entries.flatMap(({ findings }) => findings))]);
  if (!defences.length) return null;
  return (
    <Section id="defences" title={DEFENCES_TITLE} note="What works against each kind of finding in this run.">
      <div class="card padded pair">
        {defences.map(({ id, title, kinds, text }) => (
          <div key={id} id={`defence-${id}`} class="defence">
            <h3>
              {title} <small>{kinds.join(", ")}</small>
            </h3>
            <p>{text}</p>
          </div>
        ))}
      </div>
    </Section>
  );
}
