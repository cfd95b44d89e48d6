# The file is at near at 2, and at far at 5. The reader at far asks near, which fails at 3. Its own master serves it at 5.
# expect tasks[r].start = 5
network: ideal
platform:
  loopback: 1
  hosts: [{name: w}, {name: near}, {name: far}]
  links: [{between: [w, near], bandwidth: 4}, {between: [w, far], bandwidth: 1}]
workload:
  files: [{name: f, bytes: 4, at: [near, far]}]
  tasks: [{id: writer, work: 1Gf, host: w, writes: [f]}, {id: r, work: 1Gf, host: far, reads: [f]}]
failures: [{host: near, at: 3, repair: 20}]
