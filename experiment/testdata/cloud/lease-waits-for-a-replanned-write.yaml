# Writes were planned from h1, which fails. Their tasks are done on spot VMs, whose leases must last until the writes
# have left. The audit checks that. Each of the 70 jobs has three tasks.
# expect tasks_done = 210
broker: "autoscale:base=\"dls:book_links=true\",by=load"
platform:
  bandwidth: 1
  hosts:
    - {name: h1, site: east}
    - {name: h2, cores: 2}
    - {name: h3, rental: {price: {0: 3600, 3: 900, 4: 7200, every: 7}, billing: 5, boot: 3, notice: 2, available: {0: 1, 6: 0, 8: 1, 40: 0, 45: 1}}, cores: 3}
    - {name: h4, rental: {price: {0: 3600, 3: 900, 4: 7200, every: 7}, billing: 5, boot: 0, notice: 0, available: {0: 0, 2: 1, 5: 0, 9: 1}}}
    - {name: h5, rental: {price: {0: 3600, 3: 900, 4: 7200, every: 7}, billing: 2, boot: 0}}
    - {name: spot, count: 2, rental: {price: {0: 300, 2: 4000, 5: 600}, billing: 3, boot: 0, notice: 0, available: {0: 2, 2: 0, 4: 1, 5: 2, 30: 0, 31: 2}}}
  stores:
    - {name: d1}
workload:
  use: fork-join
  width: 1
  stages: 1
  mean_time: 1
  jobs: 70
  ccr_of: totals
failures:
  - {site: east, mtbf: 8}
