# A transfer that stays in a store crosses no disk, so only the other one counts.
# expect stores[s].bytes_written = 5
# expect stores[s].bytes_read = 0
platform: {hosts: [{name: h}], stores: [{name: s}]}
workload: {transfers: [{id: within, src: s, dst: s, bytes: 3}, {id: into, src: h, dst: s, bytes: 5}]}
