// Package simgrid reads SimGrid platform files, versions 3 and 4.x.
//
// Routes are those that SimGrid 3.32 takes, and are worked out on demand. Anything
// unsupported is an error if it would change times, and otherwise a note.
//
// Of 180 files from the repositories of SimGrid (3.9 to 4.1) and Batsim, at least 155 load. The rest are fragments or
// deployments, have something that is refused, or have profiles, which that count left out. SimGrid 3.32 gave routes
// for 119 of the files. On 18,606 random pairs of hosts, our routes have the same number of links, latency and
// bandwidth, except in one file of version 3 whose peers have a lat.
//
// The scenario's "loopback: inf" makes a host's route to itself free. A route that only repeats another is left out
// with a note, as are unknown properties and any config but the loopback's. No DTD is fetched, and no entity
// expanded. A comment may hold "--", as SimGrid allows.
//
// # Vivaldi
//
// A transfer between peers crosses the sender's bw_out and the receiver's bw_in. Its latency in ms is the distance
// between their first two coordinates, plus both heights. The transfer's links spell that to the picosecond, as in
// __vivaldi_6ms. A zone Z joins through its router router_Z. A peer's lat is that of its links in version 3. In
// version 4 it is left out, as SimGrid 3.32 does.
//
// # Hosts
//
// A list of speeds gives a host's P-states, which are renumbered fastest first. The host begins in its pstate, and
// all its cores have one frequency. Hosts and clusters may have these properties:
//
//   - wattage_per_state has idle:epsilon:full for each speed, or idle:full with an epsilon of idle. Under load a host
//     draws epsilon + load × (full − epsilon).
//   - watt_per_state is the older form, idle:one core:all cores, and is converted as SimGrid 3.27 does. A host of one
//     core draws its full watts under any load.
//   - wattage_off or watt_off is the draw when off. Switching takes no time or energy.
//   - role marks Batsim's master and storage hosts. They run no tasks, can send and receive, and come last among the
//     hosts. Without a role, master_host, pfs_host and hpst_host are such hosts. The role compute_node makes them
//     ordinary.
//   - sleep_pstates names Batsim's states for sleeping and switching. They are left out, as are states of speed 0,
//     and need have no speed or watts.
//
// # Profiles
//
// A profile has a time and a value on each line, and comments after # or %. Its file is relative to the XML file, and
// is hashed in the manifest. The kinds of trace_connect are in brackets.
//
//   - A host's state_file (HOST_AVAIL) is above 0 for on. A host that is off has failed.
//   - A host's speed_file or availability_file (SPEED, POWER) is a factor on its speed, above 0. The rest is
//     background load. If a factor is above 1, the host's speed is the greatest that the profile gives.
//   - A link's state_file (LINK_AVAIL) is above 0 for on.
//   - A link's bandwidth_file (BANDWIDTH) is in bytes per second.
//
// Before the first time, a host or link is on, and has the figures of its element. "LOOPAFTER 4" starts a profile
// over 4 s after its last time. "PERIODICITY 10", or the periodicity of a trace that lists its own values, starts it
// over every 10 s, as in SimGrid 3.32. In a later round, the last value holds until the first time. A profile for one
// direction of a SPLITDUPLEX link is refused.
package simgrid
