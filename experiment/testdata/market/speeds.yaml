# A job takes 15 min and costs 10 on fast, and an hour and 1 on slow. At b it takes 15 min and costs 12.
# Site a sells t on fast. It would run u on slow, too late, so b gets that. v has the time for slow.
# expect jobs[t].cost = 10
# expect tasks[t].host = fast
# expect jobs[u].cost = 12
# expect tasks[u].host = b
# expect jobs[v].cost = 1
# expect tasks[v].host = slow
# expect deadlines_missed = 0
broker: auction:kind=first-price
platform:
  hosts:
    - {name: slow, site: a, speed: 1Gf, price: 1}
    - {name: fast, site: a, speed: 4Gf, price: 40}
    - {name: b, site: b, speed: 4Gf, price: 48}
workload:
  tasks:
    - {id: t, work: 3600Gf, deadline: 20min}
    - {id: u, work: 3600Gf, deadline: 20min}
    - {id: v, work: 3600Gf, deadline: 2h, submit: 60}
