package tests

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var scripts = flag.Int("scripts", 16, "how many random scripts TestRandomScriptsAgreeEverywhere tries")

// randomScript combines features that have each been tested alone.
type randomScript struct {
	random            *rand.Rand
	system, dynamics  string // a restart file holds the first
	rods, bonded      bool
	tilted, open      bool
	columns, perAtoms []string
}

func (s *randomScript) oneOf(choices ...string) string { return choices[s.random.IntN(len(choices))] }
func (s *randomScript) maybe(text string) string       { return s.oneOf("", text) }

func (s *randomScript) makeSystem(t *testing.T) job {
	kind := s.random.IntN(4)
	s.rods, s.bonded = kind == 1 || kind == 3, kind == 3
	s.tilted, s.open = s.random.IntN(3) == 0, !s.bonded && s.random.IntN(3) == 0
	if s.bonded {
		j := beforeFixes(t, "gb-chains")
		s.system = j.files["in"]
		return j
	}
	s.system = "atom_style " + []string{"atomic", "ellipsoid", "charge"}[kind] + "\n"
	if s.open {
		s.system += "boundary p p " + s.oneOf("s", "m") + "\n"
	}
	s.system += "lattice sc 0.4\nregion box block 0 7 0 5 0 4\ncreate_box 2 box\ncreate_atoms 1 box\n" +
		"displace_atoms all random 0.05 0.05 0.05 3\nset type 1 type/fraction 2 0.4 7\n"
	switch kind {
	case 0:
		s.system += "mass 1 1\nmass 2 2\n" + s.oneOf("pair_style lj/cut 2.5\npair_coeff * * 1 1\n",
			"pair_style hybrid lj/expand 2.2 soft 1.4\npair_coeff * * lj/expand 1 0.9 0.1\npair_coeff 2 2 soft 9\n")
	case 1:
		s.system += `set type * mass 1
set type 1 shape 1 1 1.3
set type 2 shape 0.9 1 1.2
set group all quat/random 5
` +
			s.oneOf("pair_style gayberne 1 1 2 3\npair_coeff * * 1 1 1 1 0.4 1 1 0.4\n",
				`pair_style hybrid/overlay gayberne 1 1 1 3 soft 1.5
pair_coeff * * gayberne 1 1 1 1 0.4 1 1 0.4
pair_coeff 1 2 soft 2
`)
	case 2:
		s.system += "mass * 1\nset type 1 charge 0.2\nset type 2 charge -0.3\n" +
			s.oneOf("pair_style lj/cut/coul/dsf 0.4 2.5", "pair_style lj/cut/coul/debye 0.8 2.2 2.6") +
			"\npair_coeff * * 1 1\n"
	}
	s.system += fmt.Sprintf("velocity all create 2 %d loop geom\ntimestep 0.004\n", 1+s.random.IntN(9999))
	return script("")
}

func (s *randomScript) makeMotion() {
	if s.tilted {
		s.system += "change_box all triclinic xy final 1.5 remap units box\n"
	}
	asphere := map[bool]string{true: "/asphere"}[s.rods]
	motions := []string{
		"fix move all nve" + asphere + s.maybe("\nfix heat all langevin 1 2 0.5 7") +
			s.maybe("\nfix weak chosen temp/berendsen 2 1 0.5"),
		"fix move all nvt" + asphere + " temp 1 2 0.2",
		"fix move all npt" + asphere + " temp 1 2 0.2 x 1 2 1 y 1 2 1" + s.maybe(" couple xy"),
		"fix move all nve" + asphere + "\nfix box all deform " + s.oneOf("1", "4") + " x scale 0.97" +
			map[bool]string{true: " xy delta 2"}[s.tilted] + " units box",
	}
	if s.bonded {
		// They lose their spins too.
		motions = append(motions, "fix move all rigid/nve molecule\ncompute_modify thermo_temp extra/dof -648")
	}
	s.dynamics = `region part block 1 5 INF INF INF INF units box
variable pull equal sin(step/9)
variable wave atom sin(x)
group chosen ` + s.oneOf("dynamic all region part every 3", "dynamic all region part", "id 1:200:2") + "\n" +
		s.oneOf(motions...) + "\n"
	for k := range s.random.IntN(3) {
		s.dynamics += fmt.Sprintf("fix f%d %s\n", k,
			s.oneOf("chosen addforce v_pull 0.1 0", "chosen viscous 0.3", "all addforce 0 v_wave 0",
				"all spring/self 2", "chosen setforce NULL 0 NULL", "all gravity 0.3 vector 1 0 0",
				"chosen aveforce 0.1 NULL NULL"))
	}
}

func (s *randomScript) makeMeasurements() {
	s.columns, s.perAtoms = strings.Fields("step temp pe press pxy vol"), strings.Fields("id xu yu zu vx fz")
	for k := range 1 + s.random.IntN(3) {
		id := fmt.Sprint("m", k)
		switch text := s.oneOf("rdf 5 cutoff 1.9", map[bool]string{true: "ke", false: "temp/com"}[s.bonded],
			"coord/atom cutoff 1.7 group chosen", "pe/atom", "ke/atom"); {
		case strings.Contains(text, "/atom"):
			s.dynamics += fmt.Sprintf("compute %s all %s\ncompute sum%[1]s chosen reduce sum c_%[1]s\n", id, text)
			s.columns = append(s.columns, "c_sum"+id)
		case strings.HasPrefix(text, "rdf"):
			s.dynamics += fmt.Sprintf("compute %s chosen %s\n", id, text)
			s.columns = append(s.columns, "c_"+id+"[5][3]")
		default:
			s.dynamics += fmt.Sprintf("compute %s chosen %s\n", id, text)
			s.columns = append(s.columns, "c_"+id)
		}
	}
	s.dynamics += "neighbor 0.3 bin\nthermo 20\nthermo_style custom " + strings.Join(s.columns, " ") +
		`
thermo_modify format float %.15g
restart 40 state
run 60 upto start 0
write_dump all custom out.last ` + strings.Join(s.perAtoms, " ") + " modify sort id format float %.15g\n"
}

func TestRandomScriptsAgreeEverywhere(t *testing.T) {
	t.Parallel()
	for seed := range *scripts {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			s := &randomScript{random: rand.New(rand.NewPCG(uint64(seed), 14))}
			j := s.makeSystem(t).with("--precision double --backend host")
			s.makeMotion()
			s.makeMeasurements()
			j.files["in"] = s.system + s.dynamics
			t.Log(j.files["in"])
			first := j.run(t)
			compare(t, j.on(3).run(t).tables(), first.tables(), 1e-8)
			for _, backend := range slices.Compact(backends(t))[1:] {
				compare(t, j.with("--backend "+backend).run(t).tables(), first.tables(), 1e-8)
			}
			resumed := script("read_restart state.40\n"+s.dynamics).reading(first, "state.40").
				with("--precision double")
			compare(t, endOf(resumed.run(t)), endOf(first), 1e-8)
		})
	}
}
