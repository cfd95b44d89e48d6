# An auction that is a local broker hears that s has ended, so its site has no load when t comes.
# expect cost = 2
broker: {use: two-level, local: "auction:kind=first-price,bidder=load"}
platform: {hosts: [{name: h, price: 3600}]}
workload: {tasks: [{id: s, work: 1Gf}, {id: t, work: 1Gf, submit: 1}]}
