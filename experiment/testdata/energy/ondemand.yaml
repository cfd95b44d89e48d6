# From the slowest state, a does 1 flop in the first period and the rest at 4 flop/s, until 3.
# After an idle period the core is in the slowest state again, at 4. So b, which arrives at 10.5, does 0.5 flop by 11.
# Half a period's load aims at 1 + 0.5 × 3 = 2.5 flop/s, which is nearest to 2. So b does 2 more by 12, and its last 3 by 12.75.
# expect tasks[a].finish = 3
# expect tasks[b].finish = 12.75
# 10 × 1 + 40 × 2, idle 4 + 1 × 6.5, then 10 × 0.5 + 20 + 40 × 0.75
# expect energy = 155.5
# Stepping down, the core is in the slowest state at 5 and stays there at 11: b does 1 flop from 11 to 12, and its last 4 by 13.
# with --set platform.ondemand.down=step
# expect tasks[b].finish = 13
# 10 × 1 + 40 × 2, idle 4 + 2 + 1 × 5.5, then 10 × 1.5 + 40
# expect energy = 156.5
# A switch of 0.25 s delays a by that.
# with --set platform.switch_latency=0.25
# expect tasks[a].finish = 3.25
# with --set platform.sharing=time
# expect tasks[b].finish = 12.75
# with --set platform.ondemand.threshold=0.4
# expect tasks[b].finish = 12.25
platform:
  governor: ondemand
  ondemand: {period: 1}
  hosts:
    - name: h
      pstates: [{speed: 4, idle: 4, busy: 40}, {speed: 2, idle: 2, busy: 20}, {speed: 1, idle: 1, busy: 10}]
workload: {tasks: [{id: a, work: 9}, {id: b, work: 5.5, submit: 10.5}]}
