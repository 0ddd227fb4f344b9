# examples/paper-rules.toml for OPA, with the SAN's JSON as data. Every join goes through a map, and
# every grouping is a comprehension that OPA indexes.
package paper

ports := {p.id: p | some p in data.port}

host_of := {h.id: h.host | some h in data.hba}

os_of := {h.id: h.os | some h in data.host}

kind_of := {s.id: s.kind | some s in data.storage}

members := {zone: zoned |
	zone := data.zone[_].id
	zoned := {port | some i; data.zone_member[i].zone = zone; port := data.zone_member[i].port}
}

paths := [[host_of[ports[i].hba], target.storage, i, t] |
	some zone in data.zone
	zone.active
	zoned := members[zone.id]
	some i in zoned
	ports[i].role == "initiator"
	some t in zoned
	target := ports[t]
	target.role == "target"
]

findings contains concat("", ["paper-cartesian,hba:", h.id]) if {
	some h in data.hba
	h.vendor == "Emulex"
	h.model == "9002"
	not h.firmware in {"3.81a", "3.81b"}
}

findings contains concat("", ["paper-connectivity,host:", host]) if {
	[host, storage, _, _] := paths[_]
	pairs := {[i, t] | some i, t; paths[_] = [host, storage, i, t]}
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
	port := data.port[_]
	id := port.id
	fabric := port.fabric
	wwpn := port.wwpn
	namesakes := [i | some i; data.port[i].fabric = fabric; data.port[i].wwpn = wwpn]
	count(namesakes) > 1
}
