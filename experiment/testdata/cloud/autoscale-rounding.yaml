# 3 × 1.1 is a rounding above 3.3. The look at the arrival is that period's, and rents one VM. Each later look
# finds all busy and rents more: the second at 4.4, the third at 5.5. The last task follows the first, at 6.3.
# expect makespan = 9.3
broker: autoscale:period=1.1,by=load
platform: {hosts: [{name: h, count: 4, speed: 1, rental: {price: 3600, billing: 1}}]}
workload: {tasks: [{id: a, work: 0.5}, {id: b, count: 4, work: 3, submit: 3.3}]}
