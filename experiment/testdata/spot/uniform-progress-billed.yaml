# Spot capacity never comes. The task falls behind at once, and goes on demand at its first look, at 600 s. It is soon ahead
# of the line, but stays for the hour that is paid. At 4,200 s it has done half, which the line reaches at 36,000 s.
# The next look after that starts the second hour. Two hours cost 6, as they would in one lease.
broker: uniform-progress
platform:
  hosts:
    - {name: spot, speed: 1, rental: {price: 1, available: {0: 0}}}
    - {name: demand, speed: 1, rental: {price: 3}}
workload: {tasks: [{id: t, work: 7200, deadline: 20h}]}
# expect makespan = 40200
# expect cost = 6
