# The source runs on the fast host from 10 to 11, and its copy on the slow one from 10 to 12, which spares c a transfer of 100 s.
# Both children are ready at 11, when the first copy ends, and so start at 21.
# expect tasks[c].start = 21
# expect planned_makespan = 31
# expect makespan = 31
broker: hdbs:book_links=true
dispatch: {delay: 10}
platform: {topology: complete, bandwidth: 1, hosts: [{name: fast, speed: 2}, {name: slow, speed: 1}]}
workload:
  tasks:
    - {id: a, work: 2}
    - {id: b, work: 20, host: fast, after: {a: 100}}
    - {id: c, work: 10, host: slow, after: {a: 100}}
