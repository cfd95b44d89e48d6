# Without dispatch, HEFT keeps b beside a, as its input takes 8 s to move and the other host saves only 5 s.
# expect tasks[b].host = slow
# The input moves while b waits for its launch, so with a delay of 10 s the move is free: b runs from 21 to 26.
# with --set dispatch.delay=10
# expect tasks[b].host = fast
# expect makespan = 26
# expect planned_makespan = 26
broker: heft
platform: {topology: complete, bandwidth: 1MBps, hosts: [{name: slow}, {name: fast, speed: 2Gf}]}
workload: {tasks: [{id: a, work: 1Gf, host: slow}, {id: b, work: 10Gf, after: {a: 8MB}}]}
