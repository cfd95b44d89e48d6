# The queue of g has a, c and d. At 1 the idle host cannot run d, the last, and takes c.
# expect tasks[c].finish = 2
# expect tasks[d].finish = 11
broker: work-stealing
platform: {hosts: [{name: g, tags: [gpu]}, {name: h}]}
workload: {tasks: [{id: a, work: 10Gf}, {id: b, work: 1Gf}, {id: c, work: 1Gf}, {id: d, work: 1Gf, needs: [gpu]}]}
