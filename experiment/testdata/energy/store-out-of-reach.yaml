# Only near is linked to the store, so far, though faster, gets no task with data: a takes 4 s, its datum 1 s
# each way, and b 4 s. A task that could run only on far is rejected, and one without data runs there.
# expect tasks[b].finish = 10
# expect tasks[stuck].status = rejected
# expect tasks[free].finish = 1
# expect warning ~ "stuck", which stages file "input", but no host that suits it otherwise has a route from store "s"
# with --broker round-robin
# expect tasks[b].host = near
# with --broker easy
# expect tasks[b].host = near
# with --broker ic-pcp
# expect tasks[b].host = near
broker: heft
platform:
  hosts: [{name: far, speed: 4}, {name: near, speed: 1}]
  stores: [{name: s, bandwidth_to: {near: 2}}]
workload:
  tasks:
    - {id: a, work: 4}
    - {id: b, work: 4, after: {a: 2}}
    - {id: free, work: 4, host: far}
    - {id: stuck, work: 4, host: far, stage_in: [{file: input, bytes: 2, home: s}]}
