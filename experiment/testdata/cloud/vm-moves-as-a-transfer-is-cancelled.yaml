# A transfer to v5 is cancelled just as v5 begins to boot on another host. The audit must allow for rounding in that time.
# expect tasks = 7
broker: "worst-fit:base=\"pack:by=gpu-clustering\""
platform:
  latency: 1
  power: {watts: [10, 25, 30]}
  hosts:
    - {name: h1}
    - {name: h2, cores: 3}
    - {name: h3, sleep: {watts: 2, enter_time: 2, leave_time: 1, leave_energy: 50, initially: true}}
  stores:
    - {name: d3, host: h2}
  links:
    - {between: [h1, s0]}
    - {between: [h2, s0]}
    - {between: [h3, s1]}
    - {between: [s0, s1]}
workload:
  vms:
    - {name: v1, cores: 3}
    - {name: v4, submit: 5}
    - {name: v5, submit: 2, boot: 1}
  tasks:
    - {id: t1, work: 1Gf}
    - {id: t16, work: 1Gf, cores: 3}
    - {id: t63, work: 1Gf}
    - {id: t58, work: 6Gf}
    - {id: t9, work: 6Gf}
    - {id: t38, work: 12Gf, stage_in: [{file: in2, bytes: 4, home: d3}]}
    - {id: t49, work: 1Gf, cores: 2}
failures:
  - {each: site, mtbf: 8, repair: 2}
  - {each: host, mtbf: 20, repair: 2}
  - {each: site, mtbf: 20, repair: 0}
