# The host needs 20 s to come on, and does so during the delay.
# expect tasks[t].start = 60
dispatch: {delay: 60}
platform: {hosts: [{name: h, power: {idle: 1, busy: 2}, off: {initially: true, leave_time: 20}}]}
workload: {tasks: [{id: t, work: 10Gf}]}
