# A planner sees the present bandwidth: 10 bytes take 1 s to the fast host, where the child takes 1 s and not 10.
# It does not see the failure to come, which holds the datum up from 1.5 to 20.
# expect tasks[child].host = fast
# expect planned_makespan = 3
# expect makespan = 21.5
# It avoids a link that is down,
# with --set 'failures=[{link: wan, at: 0, repair: 20}]'
# expect makespan = 11
# and one that is slow now.
# with --set 'platform.bandwidth={0: 1, 100: 10}'
# expect makespan = 11
broker: heft
platform:
  hosts: [{name: slow, speed: 1}, {name: fast, speed: 10}]
  links: [{name: wan, between: [slow, fast]}]
  bandwidth: {0: 10, 100: 1000}
failures: [{link: wan, at: 1.5, repair: 18.5}]
workload: {tasks: [{id: parent, work: 1, host: slow}, {id: child, work: 10, after: {parent: 10}}]}
