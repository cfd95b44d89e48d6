# The host has memory for one VM. "late" never arrives.
# expect vms = 2
# expect vms[runs].status = unfinished
# expect vms[runs].finish = 50
# expect vms[waits].status = unfinished
# expect vms[waits].host = null
# expect vms_rejected = 0
# expect warning ~ 2 VMs unfinished
until: 50
platform: {hosts: [{name: h, memory: 4}]}
workload:
  vms:
    - {name: runs, memory: 3, lifetime: 100}
    - {name: waits, memory: 3, lifetime: 100}
    - {name: late, memory: 1, submit: 50}
