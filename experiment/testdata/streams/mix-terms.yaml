# The chain's longest path is 5 + 10 s on the fast host, so its two jobs are due at 30 and 130.
# The other job takes the common terms, and is due at 20.
# with --broker heft
# expect deadlines_missed = 0
# expect tasks[b].user = ann
# expect tasks[b].job = chain/a.2
# expect tasks[c].user = bo
# with --broker heft --set workload.mix.chain.deadline_factor=0.99 --set workload.deadline=0.9
# expect deadlines_missed = 3
# with --set workload.mix.0.deadline=5
# expect error ~ FILE:\d+: mix entry "chain": give deadline or deadline_factor
# with --set workload.mix.chain.intreval=5
# expect error ~ mix entry "chain": unknown key "intreval"; did you mean "interval"
# with --set workload.mix.tasks.tasks.c.host=nowhere
# expect error ~ FILE:\d+: mix entry "tasks": task "c": unknown host
# with --set workload.mix.1.name=chain
# expect error ~ mix entry "chain": another entry has that name
# with --set workload.mix.1.vms=planetlab-like
# expect error ~ mix entry "tasks": VMs are the hosts of all entries
# with --set workload.jobs=2
# expect error ~ other keys go in an entry
platform: {hosts: [{name: slow}, {name: fast, speed: 2Gf}]}
workload:
  user: bo
  deadline: 20
  mix:
    - name: chain
      user: ann
      deadline_factor: 2
      jobs: 2
      interval: 100
      arrivals: regular
      tasks: [{id: a, work: 10Gf}, {id: b, work: 20Gf, after: [a]}]
    - tasks: [{id: c, work: 2Gf, host: fast}]
