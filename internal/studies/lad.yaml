# The study of load-aware dispatch. Each core of the paper's two machines is a host.
# local_time and remote_time are fitted to the times under performance without gaps, and to nothing else.
# The paper's ondemand slows down at any load below 80%, so it steps down.
# Ranks poll while they wait. With polling: sender the receivers sleep, as in the listing of LAD.
# With a window of 1 every receiver is idle at each send, so the rule of lad acts only with that of 7.
--- # fixed
# One task that lasts 6.262 s under performance, and one that lasts 9.984 s under powersave.
platform: {cpu: phenom-x4, hosts: [{name: machine, count: 2}]}
workload: {tasks: [{id: t, work: 1}]}
sweep:
  platform.governor: [performance, powersave]
  workload.tasks.t.work: [14402600000, 11481600000]
--- # bytes-1
platform:
  cpu: phenom-x4
  ondemand: {down: step}
  bandwidth: inf # inside a machine
  hosts: # each is one core
    - {name: a, count: 4, cores: 1, site: a}
    - {name: b, count: 4, cores: 1, site: b}
  links:
    - {between: [board-a, board-b], bandwidth: 1Gbps}
    - {between: [a1, board-a]}
    - {between: [a2, board-a]}
    - {between: [a3, board-a]}
    - {between: [a4, board-a]}
    - {between: [b1, board-b]}
    - {between: [b2, board-b]}
    - {between: [b3, board-b]}
    - {between: [b4, board-b]}
workload: {use: frames, frame_bytes: 1, local_time: 1.66us, remote_time: 47.43us}
sweep:
  platform.governor: [performance, powersave, ondemand]
  workload.receivers: [1, 2, 3, 4, 5, 6, 7] # quick: [1, 4]
  workload.gap: [0, 5us, 10us, 20us] # quick: [0]
  workload.polling: [all, sender]
  workload.window: [1, 7]
  broker: [round-robin, lad]
--- # bytes-1460
platform:
  cpu: phenom-x4
  ondemand: {down: step}
  bandwidth: inf # inside a machine
  hosts: # each is one core
    - {name: a, count: 4, cores: 1, site: a}
    - {name: b, count: 4, cores: 1, site: b}
  links:
    - {between: [board-a, board-b], bandwidth: 1Gbps}
    - {between: [a1, board-a]}
    - {between: [a2, board-a]}
    - {between: [a3, board-a]}
    - {between: [a4, board-a]}
    - {between: [b1, board-b]}
    - {between: [b2, board-b]}
    - {between: [b3, board-b]}
    - {between: [b4, board-b]}
workload: {use: frames, frame_bytes: 1460, local_time: 2.55us, remote_time: 48.28us}
sweep:
  platform.governor: [performance, powersave, ondemand]
  workload.receivers: [1, 2, 3, 4, 5, 6, 7] # quick: [1, 4]
  workload.gap: [0, 5us, 10us, 20us] # quick: [0]
  workload.polling: [all, sender]
  workload.window: [1, 7]
  broker: [round-robin, lad]
--- # bytes-8000
platform:
  cpu: phenom-x4
  ondemand: {down: step}
  bandwidth: inf # inside a machine
  hosts: # each is one core
    - {name: a, count: 4, cores: 1, site: a}
    - {name: b, count: 4, cores: 1, site: b}
  links:
    - {between: [board-a, board-b], bandwidth: 1Gbps}
    - {between: [a1, board-a]}
    - {between: [a2, board-a]}
    - {between: [a3, board-a]}
    - {between: [a4, board-a]}
    - {between: [b1, board-b]}
    - {between: [b2, board-b]}
    - {between: [b3, board-b]}
    - {between: [b4, board-b]}
workload: {use: frames, frame_bytes: 8000, local_time: 6.31us, remote_time: 15.58us}
sweep:
  platform.governor: [performance, powersave, ondemand]
  workload.receivers: [1, 2, 3, 4, 5, 6, 7] # quick: [1, 4]
  workload.gap: [0, 5us, 10us, 20us] # quick: [0]
  workload.polling: [all, sender]
  workload.window: [1, 7]
  broker: [round-robin, lad]
