import { Fragment } from "preact";
import type { TaskName } from "../draw/data";
import type { Attempt, Story, Tale } from "./api";
import { meaningOf } from "./causes";
import { Dot, Strip } from "./Strip";
import { clock, decided, duration, hostList, size, withCause } from "./words";

const spentOn = ({ status }: Attempt) => (status === "done" || status === "unfinished" ? "computing" : status === "preempted" ? "preempted attempts" : "failed attempts");

/** Returns a task's time by cause: its waits, and then its attempts. */
export const lifeOf = ({ waited, story }: Tale): { cause: string; seconds: number }[] => [
  ...waited,
  ...(story?.attempts.map((attempt) => ({ cause: spentOn(attempt), seconds: attempt.finish - attempt.start })) ?? []),
];

type Pick = (task: TaskName) => void;

function Inputs({ story, attempt: { inputs }, onPick }: { story: Story; attempt: Attempt; onPick: Pick }) {
  const list = inputs.map(({ name, producer, bytes, from, arrived }, i) => (
    <div key={i}>
      {producer ? <button type="button" class="link" title={`Go to ${producer}, which wrote it`} onClick={() => onPick({ job: story.job, task: producer })}>{name}</button> : name}, {size(bytes)}:{" "}
      {arrived === undefined ? "nothing moved" : `from ${from.join(" through ") || "another copy"}, there at ${clock(arrived)}`}
    </div>
  ));
  const moved = inputs.filter(({ arrived }) => arrived !== undefined).length;
  return inputs.length === 0 ? null : <><dt>Data</dt><dd>{inputs.length > 2 ? <details><summary>{inputs.length} inputs, of which {moved} moved</summary>{list}</details> : list}</dd></>;
}

/** Tells what became of a task in one run. */
export function TaleOf({ tale, scale, onPick }: { tale: Tale; scale: number; onPick: Pick }) {
  const { story, title, waited } = tale;
  if (!story) return <section class="tale" aria-label={title}><h3>{title}</h3><p class="quiet">{tale.error}</p></section>;
  const waits = story.attempts.flatMap((attempt) => attempt.waits), parent = story.last_parent;
  return (
    <section class="tale" aria-label={title}>
      <div class="row"><h3 class="grow">{title}</h3><span class={story.status === "done" ? "badge good" : "badge warning"}>{withCause(story.status, story.cause)}</span></div>
      <Strip parts={lifeOf(tale)} scale={scale} />
      <dl>
        <dt>Ready</dt>
        <dd>
          {story.ready === null ? "Never" : `At ${clock(story.ready)}`}
          {parent && <>, after <button type="button" class="link" onClick={() => onPick({ job: story.job, task: parent })}>{parent}</button></>}
          {story.ready === story.submit ? ", as it was submitted" : `; submitted at ${clock(story.submit)}`}
        </dd>
        {story.attempts.length > 0 && <dt>Waited</dt>}
        {story.attempts.length > 0 && (
          <dd>
            {waited.length === 0 && "Not at all"}
            {waited.map(({ cause, seconds }) => <div key={cause} title={meaningOf(cause)}><Dot cause={cause} />{duration(seconds)}: {cause}</div>)}
            {waits.length > waited.length && (
              <details><summary>In order</summary>{waits.map(({ cause, start, finish }, i) => <div key={i}>{duration(finish - start)} from {clock(start)}: {cause}</div>)}</details>
            )}
          </dd>
        )}
        <dt>Decided</dt>
        <dd>
          {story.decisions.map((decision, i) => <div key={i}>{decided(decision)}{decision.note && <q>{decision.note}</q>}</div>)}
          {story.decisions.length === 0 && <span class="quiet">{story.has_decisions ? "Nothing" : "Unknown: no decisions were kept, and the run cannot be made again"}</span>}
        </dd>
        {story.attempts.map((attempt, i) => (
          <Fragment key={i}>
            <Inputs story={story} attempt={attempt} onPick={onPick} />
            <dt>Ran</dt>
            <dd>
              <Dot cause={spentOn(attempt)} />{duration(attempt.finish - attempt.start)} from {clock(attempt.start)} on {hostList(attempt.hosts)}
              {attempt.status !== "done" && `: ${withCause(attempt.status, attempt.cause)}`}
            </dd>
          </Fragment>
        ))}
      </dl>
      {tale.left_out > 0 && <p class="quiet">{tale.left_out} more waits, inputs or attempts are left out. The command with --json has them.</p>}
    </section>
  );
}
