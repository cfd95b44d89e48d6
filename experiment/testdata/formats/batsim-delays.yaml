# A delay takes its 10 s on a host of any speed, in any P-state, unless it is said to be work at some speed.
# expect makespan = 20
# with --set workload.reference_speed=1Gf
# expect makespan = 5
# with --set platform.governor=powersave
# expect makespan = 20
broker: fcfs
platform: {hosts: [{name: n, cores: 2, pstates: [{speed: 4Gf}, {speed: 1Gf}]}]}
workload: {use: two-delays.json}
