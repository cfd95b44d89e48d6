# Each task costs 0.25 on own, which is less than an hour of vm. But all twelve fit in that hour.
# with --broker refine:objective=cost
# expect cost = 1
# with --broker two-level:pick=cheapest
# expect cost = 1
platform:
  hosts:
    - {name: own, site: a, cores: 12, price: 9}
    - {name: vm, site: b, rental: {price: 1}}
workload: {tasks: [{id: t, job: j, count: 12, work: 100Gf}]}
