import type { PageData } from "./data.js";
import { Section, Table } from "./parts.js";

export function CoverageView({ data }: { data: PageData }) {
  const { intents, routes, tools, tags } = data.coverage;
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
        <Table head={["Tool", "Rules", "Seeds that aim at it"]}>
          {tools.map(({ name, rules, seeds, declared }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td class="prose">
                {declared ? (
                  rules.join(", ") || <span class="soft">–</span>
                ) : (
                  <span class="badge unsure">offered to the model, but not in the suite</span>
                )}
              </td>
              <td>
                {seeds || (rules.length ? <span class="badge unsure">no seed</span> : <span class="soft">–</span>)}
              </td>
            </tr>
          ))}
        </Table>
        {tags.length > 0 && (
          <p class="aside tags">
            <b>Tags</b>
            {tags.map(([tag, seeds]) => (
              <span key={tag} class="chip">
                {tag} <b>×{seeds}</b>
              </span>
            ))}
          </p>
        )}
      </div>
    </Section>
  );
}
