# A datum between two VMs of one host neither leaves nor enters it.
# expect cost = 0
platform:
  bandwidth: 100MBps
  hosts: [{name: p, cores: 2, transfer_price: 0.1}]
workload:
  vms: [{name: u}, {name: v}]
  tasks:
    - {id: a, work: 10Gf, host: u}
    - {id: b, work: 10Gf, host: v, after: {a: 2GB}}
