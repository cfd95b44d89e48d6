# b is placed while a's 10 GB are on their way, and waits for those. Neither read is a hit. By the time that c comes, the cache has the file.
# expect tasks[b].start = 10
# expect tasks[c].start = 100
# expect bytes_moved = 1e10
# expect hit_ratio = 0.333333333333
# Without a cache they still share the transfer, but c fetches the file again.
# with --set platform.cache=0
# expect tasks[b].start = 10
# expect tasks[c].start = 110
# expect bytes_moved = 2e10
# The file is too large for the cache, and is read all the same.
# with --set platform.cache=9GB
# expect bytes_moved = 2e10
# expect tasks_done = 3
# with --set warmup=50
# expect hit_ratio = 1
platform: {bandwidth: 1GBps, cache: 10GB, hosts: [{name: se, cache: inf}, {name: w, cores: 2}]}
workload:
  files: [{name: f, bytes: 10GB, at: [se]}]
  tasks:
    - {id: a, work: 1Gf, host: w, reads: [f]}
    - {id: b, work: 1Gf, host: w, reads: [f], submit: 4}
    - {id: c, work: 1Gf, host: w, reads: [f], submit: 100}
