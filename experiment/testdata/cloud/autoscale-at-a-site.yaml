# The site's broker has given its VM back long before b comes, and rents it again: 3 s to boot and 1 s to run.
# expect tasks[b].finish = 104
# The same with one more level between them.
# with --broker two-level:local=two-level:local=autoscale:period=1
# expect tasks[b].finish = 104
# A host that has failed is down all the same, so b goes to the slow site and takes 10 s.
# with --set failures=[{"host":"vm","at":50}] --set platform.hosts=[{"name":"vm","site":"cloud","rental":{"price":1,"billing":5,"boot":3}},{"name":"own","site":"home","speed":"0.1Gf"}]
# expect tasks[a].finish = 4
# expect tasks[b].finish = 110
broker: two-level:local=autoscale:period=1
platform:
  hosts: [{name: vm, site: cloud, rental: {price: 1, billing: 5, boot: 3}}]
workload:
  tasks: [{id: a, work: 1Gf}, {id: b, work: 1Gf, submit: 100}]
