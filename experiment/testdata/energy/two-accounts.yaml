# The write takes 10 s, and then the two reads take 10 s side by side, at 100 W. The run takes 22 s.
# with --broker heft
# expect energy_data = 2000
# expect energy_transfers = 3000
# expect energy = 2120
# expect store_near_utilization = 0.909090909090909
# expect store_far_utilization = 0
network: ideal
platform:
  hosts: [{name: h, count: 2, speed: 1, tags: [all]}]
  stores:
    - {name: near, column: true, power: {idle: 60, busy: 100}, bandwidth_to: {all: 10}}
    - {name: far, column: true, bandwidth_to: {all: 1}}
workload:
  tasks:
    - {id: a, work: 1, host: h1}
    - {id: b, work: 1, host: h1, after: {a: {shared: 100}}}
    - {id: c, work: 1, host: h2, after: {a: {shared: 100}}}
