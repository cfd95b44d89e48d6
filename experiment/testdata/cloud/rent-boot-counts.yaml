# The task takes 3,500 s. With its boot, late begins a second hour: 2 against 1.5.
# with --broker dbc
# expect cost = 1.5
# with --broker refine:objective=cost
# expect cost = 1.5
# with --broker two-level:pick=cheapest
# expect cost = 1.5
# with --broker pick-site:objective=cost
# expect cost = 1.5
platform:
  hosts:
    - {name: late, site: a, rental: {price: 1, boot: 200}}
    - {name: prompt, site: b, rental: {price: 1.5}}
workload: {tasks: [{id: t, work: 3500Gf}]}
