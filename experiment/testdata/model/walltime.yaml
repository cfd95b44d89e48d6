# 0.1 + 0.2 - 0.1 exceeds 0.2 on the clock, but durations are compared.
# expect tasks[just].status = done
# expect tasks[over].status = killed
# expect tasks[over].finish = 3
# expect tasks[child].status = failed
# expect tasks[child].start = null
# expect tasks[huge].status = rejected
# expect tasks_done = 1
# expect lower_bound = null
# expect warning ~ 1 of 4 tasks killed
# expect warning ~ 1 of 4 tasks rejected
# expect warning ~ 1 of 4 tasks failed
# with --set platform.sharing=time
# expect tasks[just].status = done
# expect tasks[over].finish = 3
# with --broker heft
# expect tasks[child].status = failed
# expect makespan = 3
platform: {hosts: [{name: h, cores: 2, speed: 1}]}
workload:
  tasks:
    - {id: just, work: 0.2, walltime: 0.2, submit: 0.1}
    - {id: over, work: 4, walltime: 3}
    - {id: child, work: 1, after: {over: 5}}
    - {id: huge, work: 1, cores: 3}
