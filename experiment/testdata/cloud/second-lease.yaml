# The first lease fails at 100, and its hour is paid. After the repair the host boots again from 150 to 160.
# expect tasks[t].start = 160
# expect vms[vm].start = 150
# expect vms[vm].status = done
# expect rental_cost = 4
# By the second: 100 + 210 s.
# with --set platform.hosts.vm.rental.billing=0 --set platform.hosts.vm.rental.price=3600
# expect rental_cost = 310
# with --set platform.hosts.vm.rental.billing=0 --set platform.hosts.vm.rental.price=3600 --broker heft
# expect rental_cost = 310
platform: {hosts: [{name: vm, speed: 1, rental: {price: 2, boot: 10}}]}
workload: {tasks: [{id: t, work: 200}]}
failures: [{host: vm, at: 100, repair: 50}]
