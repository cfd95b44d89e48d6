# The job of wide and last fits no one site. Its last task takes h1 from 1 to 3, and the local broker must hear when that ends.
# expect tasks[second].start = 3
broker: two-level:local=olb,pick=cheapest
platform: {hosts: [{name: h1}, {name: h2, cores: 2, site: east}]}
workload:
  tasks:
    - {id: wide, work: 1Gf, cores: 2}
    - {id: first, work: 1Gf}
    - {id: second, work: 1Gf}
    - {id: last, times: {h1: 2}, after: [wide]}
