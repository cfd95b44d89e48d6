# From 10 to 100 only one VM of the three can be had, and the last two go. Their tasks run after the first, each from its beginning.
# expect tasks[t1].finish = 20
# expect makespan = 60
# expect attempts_failed = 2
# A series of 0 and 1 is for all of them.
# with --set 'platform.hosts.vm.rental.available={0: 1, 10: 0, 100: 1}'
# expect makespan = 120
# with --set 'platform.hosts.vm.rental.available={0: 0.5}'
# expect error ~ 0.5 is no number of VMs
broker: fcfs
platform: {hosts: [{name: vm, count: 3, rental: {price: 1, billing: 0, available: {0: 3, 10: 1, 100: 3}}}]}
workload: {tasks: [{id: t, count: 3, work: 20Gf}]}
