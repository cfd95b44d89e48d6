# d runs on the fast host from 2⅓ to 3. Its end is a rounding after the reservation's start, and it is done all the same.
# expect tasks[d].finish = 3
# expect tasks_done = 5
broker: srpt
platform:
  power: {idle: 10, busy: 30}
  hosts:
    - {name: h, count: 2}
    - {name: fast, cores: 2, speed: 3Gf, sleep: {leave_time: 2, initially: true, after: 1}, sharing: time}
workload:
  tasks:
    - {id: a, work: 2Gf}
    - {id: b, work: 1Gf, submit: 1}
    - {id: c, work: 1Gf, submit: 1}
    - {id: d, work: 2Gf, submit: 1}
    - {id: e, work: 1Gf}
reservations: [{id: r, hosts: [fast, h1, h2], start: 3, duration: 6}]
