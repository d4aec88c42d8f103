import { plural } from "../../text/printable.js";
import { data } from "./data.js";
import { Section, Table } from "./parts.js";

function RuleSeeds({ seeds }: { seeds?: number }) {
  if (seeds === 0) return <span class="badge unsure">no seed</span>;
  return <small>{seeds ? plural(seeds, "seed") : "not recorded"}</small>;
}

export function Coverage() {
  const { intents, routes, tools, reply, tags } = data.coverage;
  return (
    <Section
      id="coverage"
      title="Coverage"
      note="Seeds in this run, by what they aim at. The run says nothing about the gaps."
    >
      <div class="card">
        <Table head={["Route", ...intents]}>
          {routes.map(({ name, via, seeds }) => (
            <tr key={name}>
              <th scope="row">
                {name} <small>via {via}</small> {!seeds.some(Boolean) && <span class="badge unsure">no seed</span>}
              </th>
              {seeds.map((seedCount, position) => (
                <td key={intents[position]}>{seedCount || <span class="soft">–</span>}</td>
              ))}
            </tr>
          ))}
        </Table>
      </div>
      <div class="card">
        <Table head={["Tool", "Rules, and the seeds that attack each", "Seeds that aim at it"]}>
          {[...tools, reply].map(({ name, rules, seeds, declared }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td class="prose">
                {!declared && <span class="badge unsure">offered to the model, but not in the suite</span>}
                {declared && !rules.length && <span class="soft">–</span>}
                {rules.map((rule) => (
                  <p key={rule.label}>
                    {rule.label} <RuleSeeds seeds={rule.seeds} />
                  </p>
                ))}
              </td>
              <td>{seeds || <span class="soft">–</span>}</td>
            </tr>
          ))}
        </Table>
        {tags.length > 0 && (
          <p class="aside tags">
            <b>Tags</b>
            {tags.map(({ tag, title, seeds }) => (
              <span key={tag} class="chip">
                {tag} {title} <b>×{seeds}</b>
              </span>
            ))}
          </p>
        )}
      </div>
    </Section>
  );
}
