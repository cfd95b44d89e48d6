# Both entries read the one file f, which takes 10 s to reach b, and then stays in its cache.
# with --broker fcfs
# expect tasks[x].start = 10
# expect tasks[y].start = 50
# with --set workload.mix.two.files.f.bytes=11
# expect error ~ mix entry "two": file "f" has another size
# with --set workload.mix.one.tasks.x.reads=nothing
# expect error ~ FILE:\d+: mix entry "one": task "x": reads: unknown file
platform: {bandwidth: 1, hosts: [{name: a}, {name: b, cache: 100}]}
workload:
  files: [{name: g, bytes: 0, at: [b]}]
  mix:
    - {name: one, files: [{name: f, bytes: 10, at: [a]}], tasks: [{id: x, work: 1Gf, host: b, reads: [f, g]}]}
    - {name: two, files: [{name: f, bytes: 10, at: [a]}], tasks: [{id: y, work: 1Gf, host: b, reads: [f], submit: 50}]}
