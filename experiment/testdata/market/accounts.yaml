# Without a budget, the single bidder gets its own bid: 2 for the core-hour, and 0.5 for the file that leaves d.
# It passes the 0.5 on, and pays 0.1 for 200 W through an hour.
# with --broker auction
# expect cost = 2.5
# expect sites[s].revenue = 2
# expect sites[s].expenses = 0.1
# expect sites[s].profit = 1.9
# expect sites[d].revenue = 0.5
# expect profit = 2.4
# List prices come to the same.
# with --broker two-level
# expect jobs_sold = null
# expect sites[s].profit = 1.9
# expect revenue = 2.5
# A job that is not done pays nothing, and its site is left with the bills.
# with --broker auction --set until=30min
# expect cost = 0
# expect jobs[t].cost = 0
# expect sites[s].profit = -0.55
# expect sites[d].revenue = 0.5
platform:
  bandwidth: inf
  hosts:
    - {name: s, site: s, price: 2, tags: [x], power: {idle: 100, busy: 200}, electricity_price: 0.5}
    - {name: d, site: d, transfer_price: 0.5}
workload: {tasks: [{id: t, work: 3600Gf, needs: [x], stage_in: [{file: f, bytes: 1GB, home: d}]}]}
