# The write has 10 bytes on the disk by 5, and 2 more by 7. The read waits for its link until 10, and takes 12 s.
# expect tasks[child].start = 22
platform:
  hosts: [{name: a}, {name: b}]
  stores: [{name: s, bandwidth: disk.csv, bandwidth_to: {a: 100, b: {0: 0, 9: 100}}}]
failures: [{link: b-s, at: 8, repair: 2}]
workload: {tasks: [{id: parent, work: 0, host: a}, {id: child, work: 1, host: b, after: {parent: 12}}]}
