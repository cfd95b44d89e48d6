# One core of 1 Gf, and a link of 1 B/s. "sent" runs 0-2, and its file is home at 7. "short" is killed at 5.
# "instant" needs no time and waits until 5, so it has no slowdown. Only these and "sent" are done.
# expect jobs = 4
# expect jobs_done = 2
# expect jobs[sent].finish = 7
# expect jobs[sent].slowdown = 3.5
# expect jobs[sent].deadline_met = false
# expect jobs[short].status = killed
# expect jobs[short].finish = 5
# expect jobs[short].response_time = null
# expect jobs[huge].status = rejected
# expect jobs[huge].start = null
# expect jobs[instant].slowdown = null
# expect jobs[instant].deadline_met = true
# expect mean_response_time = 6
# expect p50_response_time = 5
# expect p95_response_time = 7
# expect mean_job_slowdown = 3.5
# expect job_deadlines_met = 0.5
# expect throughput = 0.2857142857142857
# expect fairness = null
# with --set warmup=1
# expect mean_response_time = null
# expect mean_wait = null
# expect warning ~ no job came after the warm-up
# with --set until=6
# expect jobs[sent].status = unfinished
# expect jobs[sent].deadline_met = false
# expect transfers[out].status = unfinished
# expect transfers[out].bytes = 4
# expect warning ~ 1 of 4 jobs unfinished
# with --set until=100
# expect makespan = 7
# with --set until=0
# expect error ~ until must be more than 0
# with --set until=1h --set warmup=2h
# expect error ~ leaves nothing to measure
broker: round-robin
platform: {hosts: [{name: h}, {name: home}], bandwidth: 1}
workload:
  tasks:
    - {id: sent, work: 2Gf, host: h, deadline: 6, stage_out: [{file: out, bytes: 5, home: home}]}
    - {id: short, work: 9Gf, host: h, walltime: 3}
    - {id: instant, work: 0, host: h, deadline: 5}
    - {id: huge, work: 1Gf, cores: 9}
    - {id: child, work: 1Gf, after: [huge]}
