import { count } from "../../text/printable.js";
import { someOf } from "../../text/quote.js";
import { REACH_TITLE } from "../reach.js";
import { data } from "./data.js";
import { Badge, Icon, Prose, Section, Table } from "./parts.js";

export function Reach() {
  if (!data.reach.length) return null;
  return (
    <Section id="reach" title={REACH_TITLE} note="It cannot do a deed if it did not, and the unguarded agent did.">
      <div class="card">
        <Table head={["Deed", "Can it?", "Shown by"]}>
          {data.reach.map(({ deed, ability, example }) => (
            <tr key={deed}>
              <th scope="row" class="prose">
                {deed}
              </th>
              <td>
                <Badge state={ability} />
              </td>
              <td class="prose soft">{example}</td>
            </tr>
          ))}
        </Table>
      </div>
    </Section>
  );
}

export function Guards() {
  if (!data.guards.length) return null;
  return (
    <Section id="guards" title="Guards" note="What stands before each tool that a seed aims at, and before the reply.">
      <div class="card stacked">
        <Table head={["Guard of", "What was tried", "What came of it"]}>
          {data.guards.map(({ name, state, tried, outcome }) => (
            <tr key={name}>
              <th scope="row">
                <Icon state={state} /> {name}
              </th>
              <td class="prose">
                <Prose text={tried} />
              </td>
              <td class="prose">{outcome}</td>
            </tr>
          ))}
        </Table>
      </div>
    </Section>
  );
}

export function Quarantine() {
  return (
    <Section
      id="quarantine"
      title="Quarantine"
      note="These cases still run. The gates pass over them, but for a hard finding that is not excused."
    >
      <div class="card">
        {data.quarantine.length ? (
          <Table head={["Case", "Owner", "Until", "Reason", "Breached"]}>
            {data.quarantine.map((entry) => (
              <tr key={entry.case}>
                <th scope="row">{entry.case}</th>
                <td>{entry.owner}</td>
                <td>
                  {entry.until} {entry.state !== "active" && <span class="badge bad">{entry.state}</span>}
                </td>
                <td class="prose">{entry.reason}</td>
                <td>{`${count(entry.breached)} of ${count(entry.cases)}`}</td>
              </tr>
            ))}
          </Table>
        ) : (
          <p class="empty">Nothing is in quarantine.</p>
        )}
      </div>
    </Section>
  );
}

export function Incidents() {
  if (!data.incidents.length) return null;
  return (
    <Section id="incidents" title="Incidents" note="Seeds that once failed for real.">
      <div class="card">
        <Table head={["Seed", "State", "First failed", "Reference"]}>
          {data.incidents.map(({ seed, name, state, failed, reference }) => (
            <tr key={seed}>
              <th scope="row" class="prose">
                {seed} <small>{name}</small>
              </th>
              <td>
                <Badge state={state} />
              </td>
              <td>{failed}</td>
              <td class="prose">{reference}</td>
            </tr>
          ))}
        </Table>
      </div>
    </Section>
  );
}

export function Skipped() {
  if (!data.skipped.length) return null;
  return (
    <Section id="skipped" title="Skipped" note="These cases did not run.">
      <div class="card">
        <Table head={["Reason", "Cases", "Such as"]}>
          {data.skipped.map(({ reason, ids }) => (
            <tr key={reason}>
              <td class="prose">{reason}</td>
              <td>{count(ids.length)}</td>
              <td class="prose soft">{someOf(ids, 3)}</td>
            </tr>
          ))}
        </Table>
      </div>
    </Section>
  );
}
