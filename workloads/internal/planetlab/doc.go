// Package planetlab reads the CPU traces of PlanetLab that come with CloudSim, and makes
// VMs of them as Beloglazov and Buyya do in "Optimal Online Deterministic Algorithms and
// Adaptive Heuristics for Energy and Performance Efficient Dynamic Consolidation of
// Virtual Machines in Cloud Data Centers", 2012.
//
// The VMs have their files' names and one core. They come in name order, in four equal blocks: 2500 MIPS and 870 MB,
// 2000 and 1740, 1000 and 1740, and 500 and 613. The last sample holds for 300 s too, so 288 samples make a day.
//
//   - A sample may have a decimal comma or a %. A comma between two whole numbers is decimal, so 20,5 is one figure.
//   - A file may have # comments, and one line of text above its samples. A blank line between two samples is
//     refused, since it would shift the later ones.
//   - If all samples look like shares from 0 to 1, a note says so.
//   - A second figure on each line is the use of memory, and is left out with a note. A file is refused if its first
//     column only counts the lines, or its title has the CPU second.
//   - Hidden files, subfolders and an archive's links are left out. Nothing is unpacked to disk.
//
// A folder's hash in the manifest is that of what sha256sum prints for its files, in name order.
package planetlab
