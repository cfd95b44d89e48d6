# At 1 three tasks want the 20 s of data on the host of p. a starts there, and b follows at 4. c has then let the other host idle for 3 s,
# and at 6 goes there: 20 s for the data, and 3 s of work.
# expect tasks[b].finish = 7
# expect tasks[c].finish = 29
# with --broker delay-scheduling:delay=10
# expect tasks[c].finish = 10
# expect bytes_moved = 0
# with --broker delay-scheduling:delay=0
# expect tasks[b].finish = 24
# expect tasks[c].finish = 7
# No task waits longer than its data would take, which is now 2 s: b goes at 3.
# with --set platform.bandwidth=10
# expect tasks[b].finish = 8
# expect tasks[c].finish = 7
broker: delay-scheduling
platform: {bandwidth: 1, hosts: [{name: h, count: 2}]}
workload:
  tasks:
    - {id: p, work: 1Gf}
    - {id: a, work: 3Gf, after: {p: 20}}
    - {id: b, work: 3Gf, after: {p: 20}}
    - {id: c, work: 3Gf, after: {p: 20}}
