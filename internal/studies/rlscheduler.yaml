# Eight orders of a queue, each on ten windows of 1,024 jobs that begin on an empty machine of 256 processors.
--- # held
broker: {use: priority, hold: true}
# Made up from here; --data puts the real log and its windows in its place.
workload: {use: lublin, hosts: 256, jobs: 1024}
repeats: 10 # quick: 2
sweep:
# To here.
  broker.order: [priority, wfp3, unicep, shortest, f1, f2, f3, f4]
--- # backfilled
broker: {use: priority, hold: true, backfill: true, backfill_rule: rlscheduler}
# Made up from here; --data puts the real log and its windows in its place.
workload: {use: lublin, hosts: 256, jobs: 1024}
repeats: 10 # quick: 2
sweep:
# To here.
  broker.order: [priority, wfp3, unicep, shortest, f1, f2, f3, f4]
--- # chosen-anew
broker: {use: priority, hold: false}
# Made up from here; --data puts the real log and its windows in its place.
workload: {use: lublin, hosts: 256, jobs: 1024}
repeats: 10 # quick: 2
sweep:
# To here.
  broker.order: [priority, wfp3, unicep, shortest, f1, f2, f3, f4]
