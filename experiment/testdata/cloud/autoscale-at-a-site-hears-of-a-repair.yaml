# a can run only on v1, which is down from 2.5 to 9.5 and is withheld meanwhile. The look at 10 rents it again,
# so a runs from 10 to 16, and b until 17.
# expect makespan = 17
broker: {use: two-level, local: "autoscale:base=drf,by=load,load=1,period=1,min=1"}
platform:
  hosts:
    - {name: v1, speed: 1, rental: {price: 2, billing: 1}}
    - {name: v2, speed: 1, rental: {price: 1, billing: 1}}
workload:
  tasks:
    - {id: a, times: {v1: 6}}
    - {id: b, work: 1, after: [a]}
failures: [{host: v1, at: 2.5, repair: 7}]
