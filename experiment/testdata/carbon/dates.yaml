# Two hours at 1 kW, by the life-cycle column: 100.5 + 200.25 g.
# expect carbon = 300.75
# with --set platform.start=2023-02-01T23:30
# expect carbon = 900.875
# The prices begin an hour after the intensities.
# with --set platform.electricity_price=testdata/carbon/prices.csv
# expect error ~ give the platform a start
# with --set platform.electricity_price=testdata/carbon/prices.csv --set platform.start=2023-02-02
# expect carbon = 1201
# expect energy_cost = 6
platform:
  carbon_intensity: north.csv
  hosts: [{name: h, speed: 1, power: {idle: 0, busy: 1kW}}]
workload: {tasks: [{id: t, work: 7200}]}
