# An idle core draws 15 W. At full speed long adds (80 − 15) × 4 + 30 × 4 = 380 J, the second term being both hosts' idling.
# At half speed it adds (36 − 15) × 8 + 30 × 8 = 408 J. It is the dearer task, and goes first, at full speed.
# Short then fits beside it at half speed, for (36 − 15) × 4 = 84 J against 130 J.
# with --broker max-min-energy
# expect makespan = 4
# expect energy = 464
# By the cores alone, half speed is cheaper for both: 36 × 8 against 80 × 4. Short's host then idles for 4 s.
# with --broker max-min-energy:idle=false
# expect makespan = 8
# expect energy = 492
platform: {hosts: [{name: h, count: 2, pstates: [{speed: 2, idle: 15, busy: 80}, {speed: 1, idle: 15, busy: 36}]}]}
workload: {tasks: [{id: short, work: 4}, {id: long, work: 8}]}
