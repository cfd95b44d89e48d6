/** The colour and the meaning of each cause. The colours are Paul Tol's, and suit both themes. */
const causes: Record<string, [color: string, meaning: string] | undefined> = {
  computing: ["#4477aa", "A task ran."],
  transfers: ["#44aa99", "An input was under way."],
  parents: ["#bbbbbb", "A parent was not done."],
  cores: ["#ee8866", "One of its hosts lacked the cores."],
  queue: ["#ddcc77", "A task elsewhere stood in the way."],
  ports: ["#117733", "Another transfer stood in the way."],
  broker: ["#aa4499", "It was ready and not placed, though its hosts had room."],
  dispatch: ["#88ccee", "It was being dispatched."],
  "failed attempts": ["#cc3311", "An attempt ran, and failed or was killed."],
  "preempted attempts": ["#7766cc", "An attempt ran, and was preempted."],
  copies: ["#ffaabb", "A copy of a task ran."],
  repairs: ["#aa3355", "One of its hosts was down."],
  arrivals: ["#bbbbbb", "It was not yet submitted."],
  memory: ["#bbcc33", "One of its hosts lacked the memory."],
  resources: ["#999933", "One of its hosts lacked a resource, such as a GPU."],
  reservations: ["#cc9966", "A reservation of one of its hosts was in its way."],
  boots: ["#66aadd", "One of its hosts was booting or waking, or first shutting down."],
  "other waits": ["#888888", "It waited for something that the tables do not tell, such as its turn."],
  "unshared jobs": ["#666666", "What the jobs that only this run finished change in its mean."],
  untraced: ["#666666", "There is no chain of tasks to follow."],
};

export const colorOf = (cause = ""): string => causes[cause]?.[0] ?? "#888888";

export const meaningOf = (cause = ""): string | undefined => causes[cause]?.[1];
