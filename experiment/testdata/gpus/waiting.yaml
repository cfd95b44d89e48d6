# Only old has a model that picky allows. It is busy until 5, and that holds up nobody else.
# with --broker fgd
# expect tasks[picky].host = old
# expect tasks[picky].start = 5
# expect tasks[easy].start = 0
# with --broker pack:by=random
# expect tasks[picky].start = 5
# with --broker fcfs
# expect tasks[picky].start = 5
# with --broker pack:wait=false
# expect tasks[picky].status = rejected
# expect warning ~ lack of room
platform:
  hosts:
    - {name: old, cores: 4, tags: [P100], resources: {gpu: 1}}
    - {name: new, cores: 4, tags: [A10], resources: {gpu: 1}}
workload:
  tasks:
    - {id: first, work: 5Gf, needs: [P100], resources: {gpu: 0.6}}
    - {id: picky, work: 1Gf, needs: [T4|P100], resources: {gpu: 0.6}}
    - {id: easy, work: 1Gf, resources: {gpu: 1}}
