# examples/paper-rules.toml for OPA, with the SAN's JSON as data. Every join goes through an index.
package paper

ports := {p.id: p | some p in data.port}

host_of := {h.id: h.host | some h in data.hba}

os_of := {h.id: h.os | some h in data.host}

kind_of := {s.id: s.kind | some s in data.storage}

members[m.zone] contains m.port if some m in data.zone_member

paths[host][target.storage] contains [i, t] if {
	some zone in data.zone
	zone.active
	zoned := members[zone.id]
	some i in zoned
	ports[i].role == "initiator"
	host := host_of[ports[i].hba]
	some t in zoned
	target := ports[t]
	target.role == "target"
}

namesakes[p.fabric][p.wwpn] contains p.id if some p in data.port

findings contains concat("", ["paper-cartesian,hba:", h.id]) if {
	some h in data.hba
	h.vendor == "Emulex"
	h.model == "9002"
	not h.firmware in {"3.81a", "3.81b"}
}

findings contains concat("", ["paper-connectivity,host:", host]) if {
	some host, by_storage in paths
	some pairs in by_storage
	count(pairs) < 2
}

findings contains concat("", ["paper-exclusion,zone:", zone]) if {
	some zone, zoned in members
	kinds := {kind_of[ports[p].storage] | some p in zoned}
	"tape" in kinds
	"disk" in kinds
}

findings contains concat("", ["paper-many-to-one,zone:", zone]) if {
	some zone, zoned in members
	count({os_of[host_of[ports[p].hba]] | some p in zoned}) > 1
}

findings contains concat("", ["paper-one-to-one,port:", id]) if {
	some by_wwpn in namesakes
	some ids in by_wwpn
	count(ids) > 1
	some id in ids
}
