# A task gives way only to one on a higher level: a runs to 1, b to 3, a to 6, and b to its end at 10.
# expect tasks[b].finish = 10
# expect tasks[a].finish = 12
# expect preemptions = 3
# A task that resumes works for as long as that took. a runs to 1 and b to 3. Then a has 10 s, in which it resumes and ends.
# with --set preemption.cost=5
# expect tasks[a].finish = 13
# expect tasks[b].finish = 22
# expect preemptions = 2
# with --broker las:quantum=0
# expect error ~ quantum must be positive
broker: las
platform: {hosts: [{name: h}]}
workload: {tasks: [{id: a, work: 6Gf}, {id: b, work: 6Gf}]}
