# The cheap site has two cores. It can promise p and q for 100, and at 90 it can promise r for 200.
# The chain would end there at 300, so only the dear site bids for that.
# expect tasks[q].host = cheap
# expect tasks[r].host = cheap
# expect tasks[last].host = dear
# expect deadlines_missed = 0
broker: auction
platform: {hosts: [{name: dear, site: dear, speed: 1, price: 2}, {name: cheap, site: cheap, cores: 2, speed: 1, price: 1}]}
workload:
  tasks:
    - {id: p, work: 100, deadline: 100}
    - {id: q, work: 100, deadline: 100}
    - {id: r, work: 100, submit: 90, deadline: 200}
    - {id: last, work: 100, submit: 90, deadline: 295, after: [head]}
    - {id: head, work: 100, submit: 90}
