import { Fragment } from "preact";
import type { Gap } from "./api";
import { pickTask } from "./Timeline";
import { clock, decided, hostList, taskName } from "./words";

/** Says where two runs first parted. */
export function ForkCard({ gap: { titles, first_decision: fork, first_start: start, has_decisions } }: { gap: Gap }) {
  const sides = ["a", "b"] as const, { job, task } = fork?.a ?? fork?.b ?? start ?? {};
  return (
    <section class="card stack small fork" aria-label="First difference">
      <div class="row">
        <h2 class="grow">{fork || !start ? "First different decision" : "First different start"}</h2>
        {job && task && <button type="button" class="plain" onClick={() => pickTask({ job, task })}>Show its task</button>}
      </div>
      {fork?.order && <p class="quiet">Both decided the same then, in another order on this host.</p>}
      {!fork && <p class="quiet">{has_decisions ? "No decision differs" : "The decisions are unknown"}{start ? "." : ", and no start differs."}</p>}
      {(fork ?? start) && (
        <dl>
          {sides.map((side, i) => {
            const decision = fork?.[side], begun = start?.[side];
            return (
              <Fragment key={side}>
                <dt>{titles[i]}</dt>
                {fork
                  ? <dd>{decision ? decided(decision, taskName(decision.job, decision.task)) : "No such decision"}{decision?.note && <q>{decision.note}</q>}</dd>
                  : <dd>{begun ? `At ${clock(begun.time)}: ${taskName(job, task)} on ${hostList(begun.hosts)}` : "No such start"}</dd>}
              </Fragment>
            );
          })}
        </dl>
      )}
    </section>
  );
}
