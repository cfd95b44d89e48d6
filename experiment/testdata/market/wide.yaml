# The wide task needs both hosts of a, and holds them for the hour that the slow one takes. So only b is in time for u.
# expect tasks[wide].finish = 3600
# expect tasks[u].host = b
broker: auction
platform:
  hosts:
    - {name: slow, site: a, speed: 1, price: 1}
    - {name: fast, site: a, speed: 4, price: 1}
    - {name: b, site: b, speed: 1, price: 9}
workload:
  tasks:
    - {id: wide, work: 3600, nodes: 2}
    - {id: u, work: 100, submit: 60, deadline: 2000}
