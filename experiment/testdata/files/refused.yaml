# expect error ~ FILE:20: task "late": reads: unknown file "dataa".*data
# with --set 'workload.tasks=[{id: t, work: 1Gf}]' --set platform.cache=1GB
# expect error ~ FILE:17: file "data": its master copy does not fit: the cache of host "se" has 1 GB
# with --set 'workload.tasks=[{id: t, work: 1Gf}]' --set 'workload.files=[{name: f, count: 2, bytes: 2GB, at: [disk]}]'
# expect error ~ file "f2": its master copy does not fit: store "disk" has 3 GB, and the master copies there take 4 GB
# with --set 'workload.tasks=[{id: t, work: 1Gf}]' --set 'workload.files=[{name: f, bytes: 1, at: [nowhere]}]'
# expect error ~ file "f": unknown host or store "nowhere"
# with --set 'workload.tasks=[{id: t, work: 1Gf}]' --set replication=lur
# expect error ~ unknown replication rule "lur"
# with --set 'workload.tasks=[{id: t, work: 1Gf}]' --set replication.source=2
# expect error ~ unknown key "source".*sources
# with --set workload.files=null
# expect error ~ the workload has no files
platform: {hosts: [{name: se}], stores: [{name: disk, capacity: 3GB}]}
workload:
  files:
    - {name: data, bytes: 2GB, at: [se]}
  tasks:
    - {id: t, work: 1Gf, reads: [data]}
    - {id: late, work: 1Gf, submit: 1000d, reads: [dataa]}
