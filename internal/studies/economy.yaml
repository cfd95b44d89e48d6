# A parameter sweep of jobs that take an hour at 1Gf. Such a job costs 1, 1, 2, 3 and 5 at the five sites.
platform:
  hosts:
    - {name: a, site: a, cores: 8, speed: 1Gf, price: 1}
    - {name: b, site: b, cores: 8, speed: 2Gf, price: 2}
    - {name: c, site: c, cores: 8, speed: 1Gf, price: 2}
    - {name: d, site: d, cores: 8, speed: 2Gf, price: 6}
    - {name: e, site: e, cores: 8, speed: 4Gf, price: 20}
workload:
  use: bag
  tasks: 200 # quick: 60
  min_work: 3000Gf
  max_work: 4200Gf
sweep:
  broker:
    - dbc:objective=cost
    - dbc:objective=cost-time
    - dbc:objective=time
    - auction:kind=first-price
    - auction:kind=dutch
    - auction:kind=second-price
    - auction:kind=english
    - auction:kind=double
    - auction:kind=first-price,bidder=load
  workload.deadline: [2h, 4h, 8h, 16h, 32h] # quick: [2h, 32h]
  workload.budget: [1.5, 2.5, 4, 8] # quick: [1.5, 8]
repeats: 10 # quick: 2
