# The sites' costs are 3, 1 and 2, and the budget is 5. The clock's prices are the powers of 1.5.
# with --broker auction:kind=dutch,increment=0.5
# expect cost = 1
# with --broker auction:kind=english,increment=0.5
# expect cost = 2.25
# with --broker auction:kind=double
# expect cost = 3
# expect jobs[t].cost = 3
# expect sites[b].revenue = 3
# expect sites[a].revenue = 0
# expect hosts[b].cost = 1
# expect jobs_sold = 1
# A budget below the second bid is the price, and one below all bids leaves the job unsold.
# with --broker auction --set workload.budget=1.5
# expect cost = 1.5
# expect budgets_exceeded = 0
# with --broker auction --set workload.budget=0.5
# expect jobs[t].status = rejected
# expect warning ~ lowest bid is 1, and whose budget is 0.5
# Only a is fast enough for 45 min. A single bidder gets the budget.
# with --broker auction --set workload.deadline=45min
# expect tasks[t].host = a
# expect cost = 5
# with --broker auction --set workload.deadline=20min
# expect warning ~ would be 600 s late
# with --broker auction:bidder=nobody
# expect error ~ unknown bidder
platform: {hosts: [{name: a, site: a, speed: 2Gf, price: 6}, {name: b, site: b, price: 1}, {name: c, site: c, price: 2}]}
workload: {budget: 5, tasks: [{id: t, work: 3600Gf}]}
