# Each receiver gets 10 + 10 + 5 frames, one batch at a time. The near one takes 25 s for them,
# and the far one 50 s, after 25 s on the wire.
# with --broker round-robin
# expect tasks = 12
# expect makespan = 100
# expect bytes_moved = 200
# expect tasks[handle6].host = far
# With all under way at once, the far one's batches share the wire. That of 5 frames arrives at 15 and
# is handled by 25, when the others arrive and take 40 s.
# with --broker round-robin --set workload.window=6
# expect makespan = 65
# The last round cannot begin before 20 gaps have passed, and takes 5 + 5 + 10 s.
# with --broker round-robin --set workload.gap=10
# expect makespan = 220
# A rank that polls draws 3 W for the 100 s, and another 1 W when it has no work. The near one works for 25 s, and the far one for 50.
# with --broker round-robin --set platform.power={"idle":1,"busy":3} --set workload.polling=all
# expect energy = 900
# with --broker round-robin --set platform.power={"idle":1,"busy":3} --set workload.polling=sender
# expect energy = 650
# with --set workload.receivers=3
# expect error ~ a sender and 3 receivers need more hosts
platform:
  hosts: [{name: sender, site: a}, {name: near, site: a}, {name: far, site: b}]
  links: [{between: [sender, near]}, {between: [sender, far], bandwidth: 4}]
workload: {use: frames, receivers: 2, frames: 25, batch: 10, frame_bytes: 4, local_time: 1, remote_time: 2}
