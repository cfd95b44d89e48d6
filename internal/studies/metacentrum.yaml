# The study of Krnáč's thesis: three bags of 100 tasks on the Czech grid, and its worked example.
# No claim reads hill-climb without swap_only, which is ours.
--- # random
platform: metacentrum
workload: {use: bag, tasks: 100, min_work: 1e5MI, max_work: 1e6MI}
sweep:
  broker: [round-robin, "hill-climb:swap_only=true", hill-climb, "pso:particles=10,iterations=300", "pso:particles=100,iterations=500"]
repeats: 100 # quick: 4
--- # even
platform: metacentrum
workload: {use: bag, tasks: 100, min_work: 1e5MI, max_work: 2e5MI}
sweep:
  broker: [round-robin, "hill-climb:swap_only=true", hill-climb, "pso:particles=10,iterations=300", "pso:particles=100,iterations=500"]
repeats: 100 # quick: 4
--- # uneven
platform: metacentrum
workload: {use: bag, tasks: 100, distribution: bimodal, min_work: 1MI, max_work: 1e5MI}
sweep:
  broker: [round-robin, "hill-climb:swap_only=true", hill-climb, "pso:particles=10,iterations=300", "pso:particles=100,iterations=500"]
repeats: 100 # quick: 4
--- # clusters
# A job takes a whole cluster, so each is one core here, priced in euros an hour.
platform:
  hosts:
    - {name: big, speed: 3, price: 3} # 300 cores at 1 cent
    - {name: small, count: 2, speed: 1, price: 1.5} # 100 cores at 1.5 cents
workload:
  tasks: [{id: job, count: 30, work: 86400}] # 8 hours on big, 24 on a small one
sweep:
  broker: [round-robin, mct]
