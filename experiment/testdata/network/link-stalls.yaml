# The links carry 10 bytes a second in the first 2 s of every 5. By 5, f and g have 10 each. By 6 each has 5 more, by 7 f has 25, and it ends half a second after 10.
# expect transfers[g].finish = 6
# expect transfers[f].finish = 10.5
# with --set network=ideal
# expect transfers[g].finish = 1.5
# expect transfers[f].finish = 6
# They take turns: f until 6, and g for 1 s then and half a second from 10.
# with --set network=exclusive
# expect transfers[g].finish = 10.5
# Failures that go on for ever do not lengthen the run. The first, from 6.5 to 10.25, leaves f 10 bytes.
# with --set 'failures=[{link: a, mtbf: 6.5, repair: 3.75, shape: inf, repair_shape: inf}]'
# expect makespan = 11.25
# with --set 'failures=[{link: c, at: 1}]'
# expect error ~ unknown link "c"
# with --set 'platform.bandwidth={0: 0}'
# expect error ~ 0 at all times
platform:
  hosts: [{name: a}, {name: b}]
  bandwidth: {0: 10Bps, 2: 0, every: 5}
workload: {transfers: [{id: f, src: a, dst: b, bytes: 30}, {id: g, src: a, dst: b, bytes: 15}]}
