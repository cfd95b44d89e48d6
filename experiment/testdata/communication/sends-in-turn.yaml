# The root makes its seven sends one after another, and fourteen for two jobs. A host that fails loses its turn,
# and fetches the message by itself; the other six keep their order.
# expect makespan = 7
# with --set failures=[{"host":"p3","at":0.5,"repair":0.01}]
# expect makespan = 6
# with --set failures=[{"host":"p3","at":0,"repair":0.01}]
# expect makespan = 6
# with --set workload.jobs=2
# expect makespan = 14
network: ideal
platform: clusters:sizes=8,within=1
workload: broadcast:bytes=1
broker: flat
