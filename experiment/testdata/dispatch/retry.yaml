# The first attempt starts at 11 and is cut short at 15. The second is dispatched anew, and runs from 26 to 36.
# expect makespan = 36
# A failure during the delay costs no attempt, but the launch begins again: from 5 to 16.
# with --set failures.0.at=5
# expect makespan = 26
# expect attempts_failed = 0
dispatch: {interval: 1, delay: 10}
platform: {hosts: [{name: h, count: 2}]}
failures: [{host: h1, at: 15, repair: 100}]
workload: {tasks: [{id: t, work: 10Gf}]}
