# Both hosts show the walltime. The task takes 33 s on the first, and 10 on the second.
# with --broker heft
# expect makespan = 10
# with --broker mct
# expect makespan = 10
# with --broker met
# expect makespan = 10
# with --broker min-min
# expect makespan = 10
# with --broker max-min
# expect makespan = 10
# with --broker sufferage
# expect makespan = 10
# with --broker refine
# expect makespan = 10
# with --broker easy
# expect makespan = 10
# with --broker cpop
# expect makespan = 10
# with --broker peft
# expect makespan = 10
# with --broker lmt
# expect makespan = 10
# with --broker ldbs
# expect makespan = 10
# with --broker hdbs
# expect makespan = 10
# with --broker hets
# expect makespan = 10
platform: {hosts: [{name: slow, speed: 3Gf}, {name: fast, speed: 10Gf}]}
workload: {tasks: [{id: t, work: 100Gf, walltime: 50}]}
