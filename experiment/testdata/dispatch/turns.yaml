# After the start-up of 100 s the three tasks are served in turn, and start 60 s later: at 161, 162 and 163.
# The last is ready at 173, is served until 174, and runs from 234 to 244.
# expect tasks[t1].start = 161
# expect tasks[t3].start = 163
# expect makespan = 244
# with --broker heft
# expect makespan = 244
# expect planned_makespan = 244
# with --broker min-min
# expect planned_makespan = 244
# with --broker hdbs
# expect planned_makespan = 244
dispatch: {startup: 100, interval: 1, delay: 60}
platform: {hosts: [{name: h, count: 3}]}
workload: {tasks: [{id: t, count: 3, work: 10Gf}, {id: last, work: 10Gf, after: [t]}]}
