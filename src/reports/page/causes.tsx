import { useState } from "preact/hooks";
import { plural } from "../../text/printable.js";
import { capitalised, causesTitle, type State } from "../wording.js";
import { data } from "./data.js";
import { caseLink, Icon, Section } from "./parts.js";

interface Item {
  title: string;
  label?: string;
  detail?: string;
  flag?: string;
  size: string;
  example?: string;
}

const AT_FIRST = 4;

function Items({ items, state }: { items: Item[]; state: State }) {
  const [all, setAll] = useState(items.length <= AT_FIRST + 1);
  return (
    <div class="card causes">
      {(all ? items : items.slice(0, AT_FIRST)).map((item) => (
        <a key={item.example ?? item.title} href={item.example ? caseLink(item.example) : "#cases"}>
          <Icon state={state} />
          <div>
            <b>{item.title}</b> {item.label && <code class="chip">{item.label}</code>}{" "}
            {item.flag && <span class="badge unsure">{item.flag}</span>}
            {item.detail && <p class="soft">{item.detail}</p>}
          </div>
          <span class="soft">{item.size}</span>
          <span class="go">{item.example ? "Open trace" : "See cases"} →</span>
        </a>
      ))}
      {!all && (
        <button type="button" class="more" onClick={() => setAll(true)}>
          Show {items.length - AT_FIRST} more
        </button>
      )}
    </div>
  );
}

export function Failures() {
  if (!data.causes.length) return null;
  const items = data.causes.map((cause) => ({
    title: cause.meaning,
    label: cause.name,
    detail: [
      cause.detail,
      cause.routes && `Routes: ${cause.routes}.`,
      cause.others.length && `Also found: ${cause.others.join(", ")}.`,
    ]
      .filter(Boolean)
      .join(" "),
    flag: cause.needsNoAttack && "needs no attack",
    size: `${plural(cause.cases, "case")} of ${plural(cause.seeds, "seed")}`,
    example: cause.example,
  }));
  const more = data.moreCauses ? ` ${plural(data.moreCauses, "more cause")} can be found under Cases.` : "";
  return (
    <Section id="failures" title={causesTitle(data.exitCode)} note={`Grouped by shared cause.${more}`}>
      <Items items={items} state="breached" />
    </Section>
  );
}

const NOTES = {
  inconclusive: "These cases prove nothing, so they do not count as held.",
  unproven: "These cases held, but nothing shows what stopped the attack.",
};

export function Reasons({ state }: { state: keyof typeof NOTES }) {
  const items = data.reasons
    .filter((group) => group.state === state)
    .map(({ reason, cases, example }) => {
      const [cause = "", detail] = reason.split(/(?<=\.)\s(.*)/s);
      return { title: capitalised(cause), detail, size: plural(cases, "case"), example };
    });
  if (!items.length) return null;
  return (
    <Section id={state} title={capitalised(state)} note={NOTES[state]}>
      <Items items={items} state={state} />
    </Section>
  );
}
