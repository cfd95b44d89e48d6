# A task in a VM waits for the clean hour of the host that carries it.
# expect carbon = 100
# A VM that ends is used at once.
# with --set workload.vms.v.lifetime=90min
# expect carbon = 400
platform:
  carbon_intensity: {0: 400, 2h: 100}
  hosts: [{name: h, power: {idle: 0, busy: 1kW}}]
broker: carbon-aware
workload:
  vms: [{name: v}]
  tasks: [{id: t, work: 3600Gf, deadline: 3h}]
