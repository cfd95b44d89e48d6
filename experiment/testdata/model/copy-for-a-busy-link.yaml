# The inputs of join take 10 s each, through the one link of h3. Alone, each would be there at 11.
# A copy of b on h3 would end at 15, so a planner that books no links makes none, and b's comes at 21.
# with --broker hdbs
# expect planned_makespan = 12
# expect makespan = 22
# With links booked it sees that wait, and copies b.
# with --broker hdbs:book_links=true
# expect planned_makespan = 16
# expect makespan = 16
# expect bytes_moved = 10
# with --broker ldbs:book_links=true
# expect planned_makespan = 16
# expect makespan = 16
# HETS copies only tasks with several children.
# with --broker hets:book_links=true
# expect planned_makespan = 22
# expect makespan = 22
network: exclusive
platform: {hosts: [{name: h, count: 3}], bandwidth: 1}
workload:
  tasks:
    - {id: a, times: {h1: 1}}
    - {id: b, times: {h2: 1, h3: 15}}
    - {id: join, times: {h3: 1}, after: {a: 10, b: 10}}
