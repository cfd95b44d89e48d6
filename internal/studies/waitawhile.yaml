# One site without limits, on which each job draws 1 kW and idling costs nothing. Time 0 is 1 January 2020.
--- # nightly
platform:
  carbon_intensity: {0: 320, 6h: 380, 10h: 250, 16h: 400, 22h: 340, every: 24h} # made up; --data puts the real series here
  hosts: [{name: site, power: {idle: 0, busy: 1kW}}]
workload:
  use: nightly-jobs
  jobs: 365 # quick: 30
broker: carbon-aware
noise: {forecast: 0.05}
sweep:
  workload.window: [0, 2h, 4h, 6h, 8h]
repeats: 10 # quick: 2
--- # training
platform:
  carbon_intensity: {0: 320, 6h: 380, 10h: 250, 16h: 400, 22h: 340, every: 24h} # made up; --data puts the real series here
  hosts: [{name: site, cores: 1000, power: {idle: 0, busy: 1000kW}}]
workload:
  use: training-jobs
  jobs: 3387 # quick: 20
sweep:
  workload.due: [next-workday, semi-weekly]
  noise.forecast: [0.05, 0]
  broker: [fcfs, carbon-aware, "carbon-aware:interrupt=true"]
repeats: 10 # quick: 2
