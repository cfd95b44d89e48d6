# Fast is gone for good, so the task takes the host that there is.
# with --broker heft
# expect tasks[t].status = killed
# with --broker easy
# expect tasks[t].status = killed
# with --broker two-level
# expect tasks[t].status = killed
platform: {hosts: [{name: slow, speed: 1Gf, site: a}, {name: fast, speed: 10Gf, site: b}]}
workload: {tasks: [{id: t, work: 100Gf, walltime: 50}]}
failures: [{host: fast, at: 1}]
