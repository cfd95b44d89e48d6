# With no platform named the run is on the built-in grid: 1 GB at 1 Gbps, after the latency of two links.
# expect makespan = 8
# with --set platform.latency=1
# expect makespan = 10
# with --set platform.bandwidth=2Gbps
# expect makespan = 4
workload: {transfers: [{id: f, src: tarkil1, dst: eru1, bytes: 1GB}]}
