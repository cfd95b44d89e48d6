# Ten hours of work are due in twenty. Spot can be had for the first two, and its notice saves the work of 1 h 58 min.
# Greedy then waits, and does the other 8 h 2 min on demand, ending a thousandth of its time before the deadline.
# with --broker uniform-progress:greedy=true
# expect cost = 26.0666666666667
# expect makespan = 71964
# expect deadlines_missed = 0
# expect attempts_failed = 0
# Without a notice it loses those hours, which it pays for all the same.
# with --broker uniform-progress:greedy=true --set platform.hosts.spot.rental.notice=0
# expect cost = 32
# expect deadlines_missed = 0
# Spot is back at 9 h. Looking every hour, the task is behind at 4 h, has caught up at 5 h, and so again at 6 and 7 h, and 8 and 9 h.
# That makes 3 h on demand, and 7 h on spot.
# with --broker uniform-progress:period=1h --set 'platform.hosts.spot.rental.available={0: 1, 2h: 0, 9h: 1}'
# expect cost = 16
# expect makespan = 50520
# expect preemptions = 4
platform:
  hosts:
    - {name: spot, rental: {price: 1, billing: 0, available: {0: 1, 2h: 0}}}
    - {name: demand, rental: {price: 3, billing: 0}}
workload: {tasks: [{id: t, work: 36000Gf, deadline: 20h}]}
