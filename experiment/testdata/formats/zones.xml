<?xml version="1.0"?>
<platform version="4.1"><zone id="w" routing="Full">
<cluster id="head" prefix="boss" suffix="" radical="0-0" speed="9Gf" bw="1GBps" lat="0s"><prop id="role" value="master"/></cluster>
<cluster id="disks" prefix="pfs" suffix="" radical="0-0" speed="9Gf" bw="1GBps" lat="0s"><prop id="role" value="storage"/></cluster>
<cluster id="old" prefix="a" suffix="" radical="0-0" speed="1Gf" core="2" bw="1GBps" lat="0s"/>
<cluster id="new" prefix="b" suffix="" radical="0-0" speed="4Gf" core="16" bw="100MBps" lat="0s"/>
<link id="l" bandwidth="10GBps"/>
<zoneRoute src="head" dst="new" gw_src="bosshead_router" gw_dst="bnew_router"><link_ctn id="l"/></zoneRoute>
</zone></platform>
