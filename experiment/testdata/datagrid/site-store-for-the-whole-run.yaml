# The disk's link is slow until 1, but at its best it beats the tape's. The file takes 4 s to the disk, and 1 s from there.
# expect tasks[t].start = 15
network: ideal
platform:
  hosts: [{name: home}, {name: w, site: east}]
  stores: [{name: tape, site: east}, {name: disk, site: east}]
  links: [{between: [home, w], bandwidth: 1}, {between: [tape, w], bandwidth: 1}, {between: [disk, w], bandwidth: {0: 0.5, 1: 4}}]
workload:
  files: [{name: f, bytes: 4, at: [home]}]
  tasks: [{id: t, work: 1Gf, host: w, submit: 10, reads: [f]}]
