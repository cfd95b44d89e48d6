# The Pentium M has 600 to 1400 MHz. ondemand does 6 Mflop in the first 10 ms, and the other 1400 in a second.
# expect makespan = 1.01
# conservative's target is 600 + 70 MHz a period: 3 periods each at 600, 800, 1000 and 1200 MHz do 108 Mflop.
# The other 1298 take 0.927142857 s.
# with --set platform.governor=conservative
# expect makespan = 1.047142857142857
platform: {governor: ondemand, hosts: [{name: h, cpu: pentium-m}]}
workload: {tasks: [{id: a, work: 1406Mf}]}
